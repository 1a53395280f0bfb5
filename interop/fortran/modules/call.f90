!> The one way from an operation, alone or in a batch, into the library. Not for users.
module stridefill_call
  use, intrinsic :: iso_c_binding, only: c_int
  use stridefill_types, only: sf_batch, sf_queue
  implicit none

  ! As `Operation` in binding/call.cpp.
  integer(c_int), parameter :: operation_fill = 0, operation_masked_fill = 1, &
    operation_masked_copy = 2, operation_set_identity = 3, operation_fill_halo = 4, &
    operation_fill_indexed = 5, operation_copy = 6, operation_pack = 7, operation_unpack = 8, &
    operation_gather = 9, operation_scatter = 10, operation_upload = 11, operation_download = 12

  interface
    !> Records the operation in `batch` if that is present, and otherwise runs it.
    subroutine perform(operation, a, value, channel_dim, mask, inverted, along, unselected, &
                       src, src_along, negated, order, indices, dim, skipped, &
                       diagonal, off_diagonal, offset, part, widths, high, &
                       queue, batch, entry, stat, errmsg) bind(c, name='stridefill_fortran_perform')
      import
      integer(c_int), value :: operation
      type(*) :: a(..)
      type(*), intent(in), optional :: value(..), channel_dim(..)
      type(*), intent(in), optional :: mask(..), inverted(..), along(..), unselected(..)
      type(*), intent(in), optional :: src(..), src_along(..), negated(..), order(..)
      type(*), intent(in), optional :: indices(..), dim(..)
      type(*), intent(in), optional :: diagonal(..), off_diagonal(..), offset(..), part(..)
      type(*), intent(in), optional :: widths(..), high(..)
      type(sf_queue), intent(in), optional :: queue
      type(sf_batch), intent(in), optional :: batch
      type(*), intent(inout), optional :: skipped(..), entry(..), stat(..), errmsg(..)
    end subroutine
  end interface
end module
