!> The operations.
!>
!> An array is a Fortran array or section of any intrinsic type and rank up to 8, or an `sf_array`.
!> Without `queue` a call runs on the calling thread. A call on host memory has finished when it
!> returns; one on device memory is ordered on its queue.
!>
!> A number is converted to the type of `a`, unless that is an integer which cannot hold it exactly.
!> A source has the type and kind of `a`. A mask or a source may be `a` itself, but may not overlap
!> it in any other way. `negated` flips the sign bit of a real or complex source.
!>
!> These procedures must not be `bind(c)`: gfortran then passes a component such as `cells%rho` with
!> a wrong address. gfortran/generate.cmake reads their declarations.
module stridefill_operations
  use stridefill_call
  use stridefill_types, only: sf_queue
  implicit none
  private

  public :: sf_fill, sf_masked_fill, sf_masked_copy, sf_set_identity, sf_fill_halo, &
    sf_fill_indexed, sf_copy, sf_pack, sf_unpack, sf_gather, sf_scatter, sf_upload, sf_download

contains

  !> `a = value`. With `channel_dim`, `value` may be a list with one entry for each index of that
  !> dimension. The other operations that take a value take such a list too.
  subroutine sf_fill(a, value, queue, stat, errmsg, channel_dim)
    type(*), intent(inout) :: a(..)
    type(*), intent(in) :: value(..)
    type(*), intent(in), optional :: channel_dim(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: stat(..), errmsg(..)

    call perform(operation_fill, a, value=value, queue=queue, stat=stat, errmsg=errmsg, &
                 channel_dim=channel_dim)
  end subroutine

  !> `where (mask) a = value`, or `where (.not. mask)` if `inverted` is true. The mask is logical or
  !> integer, and its extents of 1 broadcast. If it has fewer dimensions than `a`, `along` names the
  !> dimension of `a` for each; the mask may leave out `channel_dim` without that.
  subroutine sf_masked_fill(a, mask, value, inverted, along, queue, stat, errmsg, channel_dim)
    type(*), intent(inout) :: a(..)
    type(*), intent(in) :: mask(..), value(..)
    type(*), intent(in), optional :: inverted(..), along(..), channel_dim(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: stat(..), errmsg(..)

    call perform(operation_masked_fill, a, mask=mask, value=value, inverted=inverted, &
                 along=along, queue=queue, stat=stat, errmsg=errmsg, channel_dim=channel_dim)
  end subroutine

  !> `where (mask) a = src`; with `sf_unselected_zero`, also `elsewhere a = 0`. `src_along` is to
  !> the source what `along` is to the mask.
  subroutine sf_masked_copy(a, mask, src, unselected, inverted, along, queue, stat, errmsg, &
                            src_along, negated, channel_dim)
    type(*), intent(inout) :: a(..)
    type(*), intent(in) :: src(..)
    type(*), intent(in) :: mask(..)
    type(*), intent(in), optional :: unselected(..), inverted(..), along(..), src_along(..), &
      negated(..), channel_dim(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: stat(..), errmsg(..)

    call perform(operation_masked_copy, a, mask=mask, src=src, unselected=unselected, &
                 inverted=inverted, along=along, queue=queue, stat=stat, errmsg=errmsg, &
                 src_along=src_along, negated=negated, channel_dim=channel_dim)
  end subroutine

  !> Writes `diagonal` (1) at `a(i, i + offset, ...)` and `off_diagonal` (0) elsewhere, or only on
  !> the side that `part` names. The matrix is in the first two dimensions other than `channel_dim`.
  !> Further dimensions are a batch.
  subroutine sf_set_identity(a, diagonal, off_diagonal, offset, part, queue, stat, errmsg, &
                             channel_dim)
    type(*), intent(inout) :: a(..)
    type(*), intent(in), optional :: diagonal(..), off_diagonal(..), offset(..), part(..), &
      channel_dim(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: stat(..), errmsg(..)

    call perform(operation_set_identity, a, diagonal=diagonal, off_diagonal=off_diagonal, &
                 offset=offset, part=part, queue=queue, stat=stat, errmsg=errmsg, &
                 channel_dim=channel_dim)
  end subroutine

  !> Fills the ghost cells: the first and last `widths(d)` indices of each dimension `d`, or the
  !> first `widths(d)` and the last `high(d)`. `value` is a constant, an `sf_side` for all sides, or
  !> an `sf_boundary`.
  !>
  !> Beware that a scalar width serves every dimension but `channel_dim`. A width of 2 covers all of
  !> `state(nx, nz, 4)`; pass `[2, 2, 0]` or `channel_dim=3` to keep its interior.
  subroutine sf_fill_halo(a, widths, value, high, queue, stat, errmsg, channel_dim)
    type(*), intent(inout) :: a(..)
    type(*), intent(in) :: widths(..), value(..)
    type(*), intent(in), optional :: high(..), channel_dim(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: stat(..), errmsg(..)

    call perform(operation_fill_halo, a, widths=widths, value=value, high=high, queue=queue, &
                 stat=stat, errmsg=errmsg, channel_dim=channel_dim)
  end subroutine

  !> `a(indices, ...) = value`, in dimension `dim` (1). Indices count from 1 whatever the bounds of
  !> `a`, and may repeat. One out of range is skipped, and `skipped` is set to how many were.
  subroutine sf_fill_indexed(a, indices, value, dim, skipped, queue, stat, errmsg, channel_dim)
    type(*), intent(inout) :: a(..)
    type(*), intent(in) :: indices(..), value(..)
    type(*), intent(in), optional :: dim(..), channel_dim(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: skipped(..), stat(..), errmsg(..)

    call perform(operation_fill_indexed, a, indices=indices, value=value, dim=dim, &
                 skipped=skipped, queue=queue, stat=stat, errmsg=errmsg, channel_dim=channel_dim)
  end subroutine

  !> `a = src`, or `a = -src` if `negated` is true. The source's extents of 1 broadcast. If it has
  !> fewer dimensions than `a`, `along` names the dimension of `a` for each.
  subroutine sf_copy(a, src, along, negated, queue, stat, errmsg)
    type(*), intent(inout) :: a(..)
    type(*), intent(in) :: src(..)
    type(*), intent(in), optional :: along(..), negated(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: stat(..), errmsg(..)

    call perform(operation_copy, a, src=src, src_along=along, negated=negated, queue=queue, &
                 stat=stat, errmsg=errmsg)
  end subroutine

  !> Copies `src` into a buffer of rank 1 and of the same size, in Fortran's order of elements
  !> unless `order` is `sf_order_row_major`.
  subroutine sf_pack(buffer, src, order, negated, queue, stat, errmsg)
    type(*), intent(inout) :: buffer(..)
    type(*), intent(in) :: src(..)
    type(*), intent(in), optional :: order(..), negated(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: stat(..), errmsg(..)

    call perform(operation_pack, buffer, src=src, order=order, negated=negated, queue=queue, &
                 stat=stat, errmsg=errmsg)
  end subroutine

  !> The reverse of `sf_pack`: `a = reshape(buffer, shape(a))`.
  subroutine sf_unpack(a, buffer, order, negated, queue, stat, errmsg)
    type(*), intent(inout) :: a(..)
    type(*), intent(in) :: buffer(..)
    type(*), intent(in), optional :: order(..), negated(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: stat(..), errmsg(..)

    call perform(operation_unpack, a, src=buffer, order=order, negated=negated, queue=queue, &
                 stat=stat, errmsg=errmsg)
  end subroutine

  !> `a = src(indices, ...)`, in dimension `dim` (1). Indices count as for `sf_fill_indexed`.
  subroutine sf_gather(a, src, indices, dim, negated, skipped, queue, stat, errmsg)
    type(*), intent(inout) :: a(..)
    type(*), intent(in) :: src(..)
    type(*), intent(in) :: indices(..)
    type(*), intent(in), optional :: dim(..), negated(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: skipped(..), stat(..), errmsg(..)

    call perform(operation_gather, a, src=src, indices=indices, dim=dim, negated=negated, &
                 skipped=skipped, queue=queue, stat=stat, errmsg=errmsg)
  end subroutine

  !> `a(indices, ...) = src`, in dimension `dim` (1). Indices count as for `sf_fill_indexed`. Where
  !> one repeats, each element comes from one of the candidates.
  subroutine sf_scatter(a, indices, src, dim, negated, skipped, queue, stat, errmsg)
    type(*), intent(inout) :: a(..)
    type(*), intent(in) :: src(..)
    type(*), intent(in) :: indices(..)
    type(*), intent(in), optional :: dim(..), negated(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: skipped(..), stat(..), errmsg(..)

    call perform(operation_scatter, a, indices=indices, src=src, dim=dim, negated=negated, &
                 skipped=skipped, queue=queue, stat=stat, errmsg=errmsg)
  end subroutine

  !> `a = src`, from host memory to the queue's device. It returns when the data have arrived.
  subroutine sf_upload(a, src, along, negated, queue, stat, errmsg)
    type(*), intent(inout) :: a(..)
    type(*), intent(in) :: src(..)
    type(*), intent(in), optional :: along(..), negated(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: stat(..), errmsg(..)

    call perform(operation_upload, a, src=src, src_along=along, negated=negated, queue=queue, &
                 stat=stat, errmsg=errmsg)
  end subroutine

  !> `a = src`, from the queue's device to host memory. It returns when the data have arrived.
  subroutine sf_download(a, src, along, negated, queue, stat, errmsg)
    type(*), intent(inout) :: a(..)
    type(*), intent(in) :: src(..)
    type(*), intent(in), optional :: along(..), negated(..)
    type(sf_queue), intent(in), optional :: queue
    type(*), intent(inout), optional :: stat(..), errmsg(..)

    call perform(operation_download, a, src=src, src_along=along, negated=negated, queue=queue, &
                 stat=stat, errmsg=errmsg)
  end subroutine
end module
