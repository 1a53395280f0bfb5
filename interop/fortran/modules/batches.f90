!> Batches: calls that are recorded once and run many times, with the result of making them in
!> order. Masks, sources and indices are read at each run; values are taken when they are recorded.
!>
!> A batch outlives the call that records an array, so it takes every array as an `sf_array`, which
!> is never a compiler's temporary. `sf_view` makes one from a Fortran array.
!>
!> `sf_batch_fill` records `sf_fill`, and so on. A wrong call fails when it is recorded, and is left
!> out. `entry` is set to the call's number, counted from 1.
module stridefill_batches
  use, intrinsic :: iso_c_binding, only: c_int, c_int64_t
  use stridefill_arguments, only: argument, describe
  use stridefill_call, only: perform
  use stridefill_outcome, only: report
  use stridefill_types, only: sf_array, sf_batch, sf_queue
  implicit none
  private

  public :: sf_batch_create, sf_batch_prepare, sf_batch_run, sf_batch_destroy
  public :: sf_batch_size, sf_batch_launches, sf_batch_set_value, sf_batch_set_off_diagonal
  public :: sf_batch_fill, sf_batch_masked_fill, sf_batch_masked_copy, sf_batch_set_identity, &
    sf_batch_fill_halo, sf_batch_fill_indexed, sf_batch_copy, sf_batch_pack, sf_batch_unpack, &
    sf_batch_gather, sf_batch_scatter, sf_batch_reduce_halo

  interface
    !> Releases the batch, if there is one, and leaves its handle null.
    subroutine sf_batch_destroy(batch) bind(c, name='stridefill_fortran_batch_destroy')
      import
      type(sf_batch), intent(inout) :: batch
    end subroutine

    integer(c_int) function stridefill_fortran_batch_create(batch, queue) bind(c)
      import
      type(sf_batch), intent(out) :: batch
      type(sf_queue), intent(in), optional :: queue
    end function

    integer(c_int) function stridefill_fortran_batch_prepare(batch) bind(c)
      import
      type(sf_batch), intent(in) :: batch
    end function

    integer(c_int) function stridefill_fortran_batch_run(batch) bind(c)
      import
      type(sf_batch), intent(in) :: batch
    end function

    integer(c_int) function stridefill_fortran_batch_size(batch, number) bind(c)
      import
      type(sf_batch), intent(in) :: batch
      integer(c_int64_t), intent(out) :: number
    end function

    integer(c_int) function stridefill_fortran_batch_launches(batch, number) bind(c)
      import
      type(sf_batch), intent(in) :: batch
      integer(c_int64_t), intent(out) :: number
    end function

    integer(c_int) function stridefill_fortran_batch_set(batch, entry, value, off_diagonal) bind(c)
      import
      type(sf_batch), intent(in) :: batch
      type(argument), intent(in) :: entry, value
      integer(c_int), value :: off_diagonal
    end function
  end interface

contains

  !> An empty batch on `queue`, or on the calling thread.
  subroutine sf_batch_create(batch, queue, stat, errmsg)
    type(sf_batch), intent(out) :: batch
    type(sf_queue), intent(in), optional :: queue
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_batch_create(batch, queue), stat, errmsg)
  end subroutine

  !> Plans now what the first run would. Call it before a run is captured in a CUDA graph.
  subroutine sf_batch_prepare(batch, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_batch_prepare(batch), stat, errmsg)
  end subroutine

  !> Runs every entry. On host memory it has finished when it returns.
  subroutine sf_batch_run(batch, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_batch_run(batch), stat, errmsg)
  end subroutine

  !> How many entries are recorded.
  integer(c_int64_t) function sf_batch_size(batch, stat, errmsg) result(number)
    type(sf_batch), intent(in) :: batch
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_batch_size(batch, number), stat, errmsg)
  end function

  !> How many kernels one run launches.
  integer(c_int64_t) function sf_batch_launches(batch, stat, errmsg) result(number)
    type(sf_batch), intent(in) :: batch
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_batch_launches(batch, number), stat, errmsg)
  end function

  !> Changes an entry's value, or an identity's diagonal, for later runs. A list of values for the
  !> channels can replace only such a list.
  subroutine sf_batch_set_value(batch, entry, value, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    class(*), intent(in), target :: entry(..), value(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_batch_set(batch, describe(entry), describe(value), &
                                             off_diagonal=0_c_int), stat, errmsg)
  end subroutine

  !> Likewise for the value off an identity's diagonal.
  subroutine sf_batch_set_off_diagonal(batch, entry, value, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    class(*), intent(in), target :: entry(..), value(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_batch_set(batch, describe(entry), describe(value), &
                                             off_diagonal=1_c_int), stat, errmsg)
  end subroutine

  subroutine sf_batch_fill(batch, a, value, channel_dim, entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in), target :: a
    class(*), intent(in) :: value(..)
    class(*), intent(in), optional :: channel_dim(..)
    class(*), intent(inout), optional, target :: entry(..), stat
    character(len=*), intent(inout), optional :: errmsg

    call perform('fill', describe(a), value=value, channel_dim=channel_dim, batch=batch, &
                 entry=describe(entry), stat=stat, errmsg=errmsg)
  end subroutine

  subroutine sf_batch_masked_fill(batch, a, mask, value, inverted, along, channel_dim, exclusive, &
                                  entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in), target :: a, mask
    class(*), intent(in) :: value(..)
    class(*), intent(in), optional :: inverted(..), along(..), channel_dim(..)
    class(*), intent(in), optional :: exclusive(..)
    class(*), intent(inout), optional, target :: entry(..), stat
    character(len=*), intent(inout), optional :: errmsg

    call perform('masked_fill', describe(a), mask=describe(mask), value=value, inverted=inverted, &
                 along=along, channel_dim=channel_dim, exclusive=exclusive, batch=batch, &
                 entry=describe(entry), stat=stat, errmsg=errmsg)
  end subroutine

  subroutine sf_batch_masked_copy(batch, a, mask, src, unselected, inverted, along, src_along, &
                                  negated, channel_dim, exclusive, entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in), target :: a, mask, src
    class(*), intent(in), optional :: unselected(..), inverted(..), along(..), src_along(..), &
      negated(..), channel_dim(..)
    class(*), intent(in), optional :: exclusive(..)
    class(*), intent(inout), optional, target :: entry(..), stat
    character(len=*), intent(inout), optional :: errmsg

    call perform('masked_copy', describe(a), mask=describe(mask), src=describe(src), &
                 unselected=unselected, inverted=inverted, along=along, src_along=src_along, &
                 negated=negated, channel_dim=channel_dim, exclusive=exclusive, batch=batch, &
                 entry=describe(entry), stat=stat, errmsg=errmsg)
  end subroutine

  subroutine sf_batch_set_identity(batch, a, diagonal, off_diagonal, offset, part, channel_dim, &
                                   entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in), target :: a
    class(*), intent(in), optional :: diagonal(..), off_diagonal(..), offset(..), part(..), &
      channel_dim(..)
    class(*), intent(inout), optional, target :: entry(..), stat
    character(len=*), intent(inout), optional :: errmsg

    call perform('set_identity', describe(a), diagonal=diagonal, off_diagonal=off_diagonal, &
                 offset=offset, part=part, channel_dim=channel_dim, batch=batch, &
                 entry=describe(entry), stat=stat, errmsg=errmsg)
  end subroutine

  subroutine sf_batch_fill_halo(batch, a, widths, value, high, channel_dim, entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in), target :: a
    class(*), intent(in) :: widths(..), value(..)
    class(*), intent(in), optional :: high(..), channel_dim(..)
    class(*), intent(inout), optional, target :: entry(..), stat
    character(len=*), intent(inout), optional :: errmsg

    call perform('fill_halo', describe(a), widths=widths, value=value, high=high, &
                 channel_dim=channel_dim, batch=batch, entry=describe(entry), stat=stat, &
                 errmsg=errmsg)
  end subroutine

  subroutine sf_batch_reduce_halo(batch, a, widths, rule, high, channel_dim, op, entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in), target :: a
    class(*), intent(in) :: widths(..), rule(..)
    class(*), intent(in), optional :: high(..), channel_dim(..), op(..)
    class(*), intent(inout), optional, target :: entry(..), stat
    character(len=*), intent(inout), optional :: errmsg

    call perform('reduce_halo', describe(a), widths=widths, value=rule, high=high, &
                 channel_dim=channel_dim, op=op, batch=batch, entry=describe(entry), stat=stat, &
                 errmsg=errmsg)
  end subroutine

  subroutine sf_batch_fill_indexed(batch, a, indices, value, dim, channel_dim, skipping, entry, &
                                   stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in), target :: a, indices
    class(*), intent(in) :: value(..)
    class(*), intent(in), optional :: dim(..), channel_dim(..), skipping(..)
    class(*), intent(inout), optional, target :: entry(..), stat
    character(len=*), intent(inout), optional :: errmsg

    call perform('fill_indexed', describe(a), indices=describe(indices), value=value, dim=dim, &
                 channel_dim=channel_dim, skipping=skipping, batch=batch, entry=describe(entry), &
                 stat=stat, errmsg=errmsg)
  end subroutine

  subroutine sf_batch_copy(batch, a, src, along, negated, converted, accumulating, entry, stat, &
                           errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in), target :: a, src
    class(*), intent(in), optional :: along(..), negated(..)
    class(*), intent(in), optional :: converted(..)
    class(*), intent(in), optional :: accumulating(..)
    class(*), intent(inout), optional, target :: entry(..), stat
    character(len=*), intent(inout), optional :: errmsg

    call perform('copy', describe(a), src=describe(src), along=along, negated=negated, &
                 converted=converted, accumulating=accumulating, batch=batch, &
                 entry=describe(entry), stat=stat, errmsg=errmsg)
  end subroutine

  subroutine sf_batch_pack(batch, buffer, src, order, negated, converted, entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in), target :: buffer, src
    class(*), intent(in), optional :: order(..), negated(..)
    class(*), intent(in), optional :: converted(..)
    class(*), intent(inout), optional, target :: entry(..), stat
    character(len=*), intent(inout), optional :: errmsg

    call perform('pack', describe(buffer), src=describe(src), order=order, negated=negated, &
                 converted=converted, batch=batch, entry=describe(entry), stat=stat, errmsg=errmsg)
  end subroutine

  subroutine sf_batch_unpack(batch, a, buffer, order, negated, converted, accumulating, entry, &
                             stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in), target :: a, buffer
    class(*), intent(in), optional :: order(..), negated(..)
    class(*), intent(in), optional :: converted(..)
    class(*), intent(in), optional :: accumulating(..)
    class(*), intent(inout), optional, target :: entry(..), stat
    character(len=*), intent(inout), optional :: errmsg

    call perform('unpack', describe(a), src=describe(buffer), order=order, negated=negated, &
                 converted=converted, accumulating=accumulating, batch=batch, &
                 entry=describe(entry), stat=stat, errmsg=errmsg)
  end subroutine

  subroutine sf_batch_gather(batch, a, src, indices, dim, negated, skipping, entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in), target :: a, src, indices
    class(*), intent(in), optional :: dim(..), negated(..), skipping(..)
    class(*), intent(inout), optional, target :: entry(..), stat
    character(len=*), intent(inout), optional :: errmsg

    call perform('gather', describe(a), src=describe(src), indices=describe(indices), dim=dim, &
                 negated=negated, skipping=skipping, batch=batch, entry=describe(entry), &
                 stat=stat, errmsg=errmsg)
  end subroutine

  subroutine sf_batch_scatter(batch, a, indices, src, dim, negated, skipping, accumulating, &
                              entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in), target :: a, indices, src
    class(*), intent(in), optional :: dim(..), negated(..), skipping(..)
    class(*), intent(in), optional :: accumulating(..)
    class(*), intent(inout), optional, target :: entry(..), stat
    character(len=*), intent(inout), optional :: errmsg

    call perform('scatter', describe(a), indices=describe(indices), src=describe(src), dim=dim, &
                 negated=negated, skipping=skipping, accumulating=accumulating, batch=batch, &
                 entry=describe(entry), stat=stat, errmsg=errmsg)
  end subroutine
end module
