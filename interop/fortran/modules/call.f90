!> The one way from an operation, alone or in a batch, into the library. Not for users.
module stridefill_call
  use, intrinsic :: iso_c_binding, only: c_char, c_int, c_size_t
  use stridefill_arguments, only: absent, argument, describe_into
  use stridefill_outcome, only: report
  use stridefill_types, only: sf_batch, sf_queue
  implicit none
  private

  public :: perform

  !> As `Options` in binding/call.cpp. Each operation has a few of them.
  type, bind(c) :: options
    type(argument) :: value, channel_dim, inverted, along, unselected, src_along, negated, order, &
      dim, skipping, diagonal, off_diagonal, offset, part, widths, high, exclusive, converted, &
      accumulating, op, skipped, entry
  end type

  interface
    integer(c_int) function stridefill_fortran_perform(name, length, a, src, mask, indices, given, &
                                                       queue, batch) bind(c)
      import
      character(kind=c_char), intent(in) :: name(*)
      integer(c_size_t), value :: length
      type(argument), intent(in) :: a
      type(argument), intent(in), optional :: src, mask, indices
      type(options), intent(in) :: given
      type(sf_queue), intent(in), optional :: queue
      type(sf_batch), intent(in), optional :: batch
    end function
  end interface

contains

  !> Records the operation `name` in `batch` if that is present, and otherwise runs it.
  subroutine perform(name, a, src, mask, indices, value, channel_dim, inverted, along, unselected, &
                     src_along, negated, order, dim, skipping, diagonal, off_diagonal, offset, &
                     part, widths, high, exclusive, converted, accumulating, op, skipped, entry, &
                     queue, batch, stat, errmsg)
    character(len=*), intent(in) :: name
    type(argument), intent(in) :: a
    type(argument), intent(in), optional :: src, mask, indices, skipped, entry
    class(*), intent(in), optional, target :: value(..), channel_dim(..), inverted(..), along(..), &
      unselected(..), src_along(..), negated(..), order(..), dim(..), skipping(..), diagonal(..), &
      off_diagonal(..), offset(..), part(..), widths(..), high(..), exclusive(..), converted(..), &
      accumulating(..), op(..)
    type(sf_queue), intent(in), optional :: queue
    type(sf_batch), intent(in), optional :: batch
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(options) :: given

    call describe_into(given%value, value)
    call describe_into(given%channel_dim, channel_dim)
    call describe_into(given%inverted, inverted)
    call describe_into(given%along, along)
    call describe_into(given%unselected, unselected)
    call describe_into(given%src_along, src_along)
    call describe_into(given%negated, negated)
    call describe_into(given%order, order)
    call describe_into(given%dim, dim)
    call describe_into(given%skipping, skipping)
    call describe_into(given%diagonal, diagonal)
    call describe_into(given%off_diagonal, off_diagonal)
    call describe_into(given%offset, offset)
    call describe_into(given%part, part)
    call describe_into(given%widths, widths)
    call describe_into(given%high, high)
    call describe_into(given%exclusive, exclusive)
    call describe_into(given%converted, converted)
    call describe_into(given%accumulating, accumulating)
    call describe_into(given%op, op)
    given%skipped%category = absent
    if (present(skipped)) given%skipped = skipped
    given%entry%category = absent
    if (present(entry)) given%entry = entry
    call report(stridefill_fortran_perform(name, len(name, c_size_t), a, src, mask, indices, &
                                           given, queue, batch), stat, errmsg)
  end subroutine
end module
