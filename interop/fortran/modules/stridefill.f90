!> The Fortran interface. This is the one module that a program uses; it gathers the others.
!>
!> Every procedure that can fail takes `stat` and `errmsg`, which work as in `allocate`: a wrong
!> call writes nothing and sets them, or stops the program with the message if `stat` is absent.
!> Integer and logical arguments, `stat` among them, may have any kind. So that they may, they are
!> declared `class(*)` and checked at run time.
module stridefill
  use stridefill_arrays
  use stridefill_batches
  use stridefill_operations
  use stridefill_queues
  use stridefill_sides
  use stridefill_types
  use stridefill_views
  implicit none
end module
