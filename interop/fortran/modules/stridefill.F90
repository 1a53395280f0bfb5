!> The Fortran interface. This is the one module that a program uses; it gathers the others.
!>
!> Every procedure that can fail takes `stat` and `errmsg`, which work as in `allocate`: a wrong
!> call writes nothing and sets them, or stops the program with the message if `stat` is absent.
!> Integer and logical arguments, `stat` among them, may have any kind.
!>
!> So that they may, they are declared `type(*)` and checked at run time. `errmsg` is too: as a
!> `character(len=*)`, gfortran 12 would give it the length of any text in an earlier argument.
module stridefill
  use stridefill_arrays
  use stridefill_batches
  use stridefill_queues
  use stridefill_sides
  use stridefill_types
  use stridefill_views
#ifdef STRIDEFILL_OPERATIONS_BY_RANK
  use stridefill_operations_by_rank
#else
  use stridefill_operations
#endif
  implicit none
end module
