!> Batches: calls that are recorded once and run many times, with the result of making them in
!> order. Masks, sources and indices are read at each run; values are taken when they are recorded.
!>
!> A batch outlives the call that records an array, so it takes every array as an `sf_array`, which
!> is never a compiler's temporary. `sf_view` makes one from a Fortran array.
!>
!> `sf_batch_fill` records `sf_fill`, and so on. A wrong call fails when it is recorded, and is left
!> out. `entry` is set to the call's number, counted from 1.
module stridefill_batches
  use, intrinsic :: iso_c_binding, only: c_int64_t
  use stridefill_call
  use stridefill_types, only: sf_array, sf_batch, sf_queue
  implicit none
  private

  public :: sf_batch_create, sf_batch_prepare, sf_batch_run, sf_batch_destroy
  public :: sf_batch_size, sf_batch_launches, sf_batch_set_value, sf_batch_set_off_diagonal
  public :: sf_batch_fill, sf_batch_masked_fill, sf_batch_masked_copy, sf_batch_set_identity, &
    sf_batch_fill_halo, sf_batch_fill_indexed, sf_batch_copy, sf_batch_pack, sf_batch_unpack, &
    sf_batch_gather, sf_batch_scatter

  interface
    !> An empty batch on `queue`, or on the calling thread.
    subroutine sf_batch_create(batch, queue, stat, errmsg) &
        bind(c, name='stridefill_fortran_batch_create')
      import
      type(sf_batch), intent(out) :: batch
      type(sf_queue), intent(in), optional :: queue
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    !> Plans now what the first run would. Call it before a run is captured in a CUDA graph.
    subroutine sf_batch_prepare(batch, stat, errmsg) &
        bind(c, name='stridefill_fortran_batch_prepare')
      import
      type(sf_batch), intent(in) :: batch
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    !> Runs every entry. On host memory it has finished when it returns.
    subroutine sf_batch_run(batch, stat, errmsg) bind(c, name='stridefill_fortran_batch_run')
      import
      type(sf_batch), intent(in) :: batch
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    !> How many entries are recorded.
    integer(c_int64_t) function sf_batch_size(batch, stat, errmsg) &
        bind(c, name='stridefill_fortran_batch_size')
      import
      type(sf_batch), intent(in) :: batch
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end function

    !> How many kernels one run launches.
    integer(c_int64_t) function sf_batch_launches(batch, stat, errmsg) &
        bind(c, name='stridefill_fortran_batch_launches')
      import
      type(sf_batch), intent(in) :: batch
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end function

    !> Releases the batch, if there is one, and leaves its handle null.
    subroutine sf_batch_destroy(batch) bind(c, name='stridefill_fortran_batch_destroy')
      import
      type(sf_batch), intent(inout) :: batch
    end subroutine

    subroutine set_value(batch, entry, value, off_diagonal, stat, errmsg) &
        bind(c, name='stridefill_fortran_batch_set_value')
      import
      type(sf_batch), intent(in) :: batch
      type(*), intent(in) :: entry(..)
      type(*), intent(in), optional :: value(..), off_diagonal(..)
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine
  end interface

contains

  !> Changes an entry's value, or an identity's diagonal, for later runs. A list of values for the
  !> channels can replace only such a list.
  subroutine sf_batch_set_value(batch, entry, value, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(*), intent(in) :: entry(..), value(..)
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call set_value(batch, entry, value=value, stat=stat, errmsg=errmsg)
  end subroutine

  !> Likewise for the value off an identity's diagonal.
  subroutine sf_batch_set_off_diagonal(batch, entry, value, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(*), intent(in) :: entry(..), value(..)
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call set_value(batch, entry, off_diagonal=value, stat=stat, errmsg=errmsg)
  end subroutine

  !> Records `sf_fill`.
  subroutine sf_batch_fill(batch, a, value, channel_dim, entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in) :: a
    type(*), intent(in) :: value(..)
    type(*), intent(in), optional :: channel_dim(..)
    type(*), intent(inout), optional :: entry(..), stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call perform(operation_fill, a, value=value, channel_dim=channel_dim, batch=batch, &
                 entry=entry, stat=stat, errmsg=errmsg)
  end subroutine

  !> Records `sf_masked_fill`.
  subroutine sf_batch_masked_fill(batch, a, mask, value, inverted, along, channel_dim, entry, &
                                  stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in) :: a, mask
    type(*), intent(in) :: value(..)
    type(*), intent(in), optional :: inverted(..), along(..), channel_dim(..)
    type(*), intent(inout), optional :: entry(..), stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call perform(operation_masked_fill, a, mask=mask, value=value, inverted=inverted, &
                 along=along, channel_dim=channel_dim, batch=batch, entry=entry, stat=stat, &
                 errmsg=errmsg)
  end subroutine

  !> Records `sf_masked_copy`.
  subroutine sf_batch_masked_copy(batch, a, mask, src, unselected, inverted, along, src_along, &
                                  negated, channel_dim, entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in) :: a, mask, src
    type(*), intent(in), optional :: unselected(..), inverted(..), along(..), src_along(..), &
      negated(..), channel_dim(..)
    type(*), intent(inout), optional :: entry(..), stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call perform(operation_masked_copy, a, mask=mask, src=src, unselected=unselected, &
                 inverted=inverted, along=along, src_along=src_along, negated=negated, &
                 channel_dim=channel_dim, batch=batch, entry=entry, stat=stat, errmsg=errmsg)
  end subroutine

  !> Records `sf_set_identity`.
  subroutine sf_batch_set_identity(batch, a, diagonal, off_diagonal, offset, part, channel_dim, &
                                   entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in) :: a
    type(*), intent(in), optional :: diagonal(..), off_diagonal(..), offset(..), part(..), &
      channel_dim(..)
    type(*), intent(inout), optional :: entry(..), stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call perform(operation_set_identity, a, diagonal=diagonal, off_diagonal=off_diagonal, &
                 offset=offset, part=part, channel_dim=channel_dim, batch=batch, entry=entry, &
                 stat=stat, errmsg=errmsg)
  end subroutine

  !> Records `sf_fill_halo`.
  subroutine sf_batch_fill_halo(batch, a, widths, value, high, channel_dim, entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in) :: a
    type(*), intent(in) :: widths(..), value(..)
    type(*), intent(in), optional :: high(..), channel_dim(..)
    type(*), intent(inout), optional :: entry(..), stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call perform(operation_fill_halo, a, widths=widths, value=value, high=high, &
                 channel_dim=channel_dim, batch=batch, entry=entry, stat=stat, errmsg=errmsg)
  end subroutine

  !> Records `sf_fill_indexed`.
  subroutine sf_batch_fill_indexed(batch, a, indices, value, dim, channel_dim, entry, stat, &
                                   errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in) :: a, indices
    type(*), intent(in) :: value(..)
    type(*), intent(in), optional :: dim(..), channel_dim(..)
    type(*), intent(inout), optional :: entry(..), stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call perform(operation_fill_indexed, a, indices=indices, value=value, dim=dim, &
                 channel_dim=channel_dim, batch=batch, entry=entry, stat=stat, errmsg=errmsg)
  end subroutine

  !> Records `sf_copy`.
  subroutine sf_batch_copy(batch, a, src, along, negated, entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in) :: a, src
    type(*), intent(in), optional :: along(..), negated(..)
    type(*), intent(inout), optional :: entry(..), stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call perform(operation_copy, a, src=src, src_along=along, negated=negated, batch=batch, &
                 entry=entry, stat=stat, errmsg=errmsg)
  end subroutine

  !> Records `sf_pack`.
  subroutine sf_batch_pack(batch, buffer, src, order, negated, entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in) :: buffer, src
    type(*), intent(in), optional :: order(..), negated(..)
    type(*), intent(inout), optional :: entry(..), stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call perform(operation_pack, buffer, src=src, order=order, negated=negated, batch=batch, &
                 entry=entry, stat=stat, errmsg=errmsg)
  end subroutine

  !> Records `sf_unpack`.
  subroutine sf_batch_unpack(batch, a, buffer, order, negated, entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in) :: a, buffer
    type(*), intent(in), optional :: order(..), negated(..)
    type(*), intent(inout), optional :: entry(..), stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call perform(operation_unpack, a, src=buffer, order=order, negated=negated, batch=batch, &
                 entry=entry, stat=stat, errmsg=errmsg)
  end subroutine

  !> Records `sf_gather`.
  subroutine sf_batch_gather(batch, a, src, indices, dim, negated, entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in) :: a, src, indices
    type(*), intent(in), optional :: dim(..), negated(..)
    type(*), intent(inout), optional :: entry(..), stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call perform(operation_gather, a, src=src, indices=indices, dim=dim, negated=negated, &
                 batch=batch, entry=entry, stat=stat, errmsg=errmsg)
  end subroutine

  !> Records `sf_scatter`.
  subroutine sf_batch_scatter(batch, a, indices, src, dim, negated, entry, stat, errmsg)
    type(sf_batch), intent(in) :: batch
    type(sf_array), intent(in) :: a, indices, src
    type(*), intent(in), optional :: dim(..), negated(..)
    type(*), intent(inout), optional :: entry(..), stat(..)
    character(len=*), intent(inout), optional :: errmsg

    call perform(operation_scatter, a, indices=indices, src=src, dim=dim, negated=negated, &
                 batch=batch, entry=entry, stat=stat, errmsg=errmsg)
  end subroutine
end module
