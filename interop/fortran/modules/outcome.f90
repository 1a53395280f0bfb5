!> Reports how a call ended, through `stat` and `errmsg`. Not for users.
module stridefill_outcome
  use, intrinsic :: iso_c_binding
  use stridefill_types, only: sf_success
  implicit none
  private

  public :: report, report_c

  interface
    !> The message of this thread's latest failure in binding/.
    type(c_ptr) function stridefill_fortran_last_error() bind(c)
      import
    end function

    !> The same in the C interface.
    type(c_ptr) function stridefill_last_error() bind(c)
      import
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  !> `status` comes from a function in binding/.
  subroutine report(status, stat, errmsg)
    integer(c_int), intent(in) :: status
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    if (present(stat)) call set_stat(stat, status)
    if (status /= sf_success) call fail(stridefill_fortran_last_error(), present(stat), errmsg)
  end subroutine

  !> `status` comes from the C interface.
  subroutine report_c(status, stat, errmsg)
    integer(c_int), intent(in) :: status
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    if (present(stat)) call set_stat(stat, status)
    if (status /= sf_success) call fail(stridefill_last_error(), present(stat), errmsg)
  end subroutine

  subroutine set_stat(stat, status)
    class(*), intent(inout) :: stat
    integer(c_int), intent(in) :: status

    select type (stat)
    type is (integer(c_int32_t))
      stat = status
    type is (integer(c_int64_t))
      stat = status
    type is (integer(c_int16_t))
      stat = int(status, c_int16_t)
    type is (integer(c_int8_t))
      stat = int(status, c_int8_t)
    class default
      error stop 'stridefill: stat must be an integer'
    end select
  end subroutine

  subroutine fail(text, has_stat, errmsg)
    type(c_ptr), intent(in) :: text
    logical, intent(in) :: has_stat
    character(len=*), intent(inout), optional :: errmsg
    character(kind=c_char), pointer :: letters(:)

    call c_f_pointer(text, letters, [strlen(text)])
    block
      character(len=size(letters)) :: message

      message = transfer(letters, message)
      if (.not. has_stat) error stop message
      if (present(errmsg)) errmsg = message
    end block
  end subroutine
end module
