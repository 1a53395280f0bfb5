!> Counts the checks that fail. A test passes `stat` and `message` to calls that must fail.
module checks
  use stridefill, only: sf_error_invalid_argument
  implicit none
  private

  public :: check, refused, finish, stat, message

  integer :: stat = 0
  character(len=400) :: message = ''
  integer :: made = 0, failures = 0

contains

  subroutine check(holds, name)
    logical, intent(in) :: holds
    character(len=*), intent(in) :: name

    made = made + 1
    if (holds) return
    print '(4a)', 'failed: ', name, '; last message: ', trim(message)
    failures = failures + 1
  end subroutine

  !> The latest call was refused with this text, and in Fortran's words.
  subroutine refused(text)
    character(len=*), intent(in) :: text

    call check(stat == sf_error_invalid_argument .and. index(message, text) > 0, text)
    call check(scan(message, '{}') == 0 .and. index(message, ' axis') == 0 .and. &
               index(message, ' axes') == 0 .and. index(message, 'from 0') == 0, &
               'no C++ in: '//text)
    stat = 0
    message = ''
  end subroutine

  subroutine finish()
    print '(i0, a, i0, a)', made, ' checks, ', failures, ' failures'
    if (failures > 0) error stop 1
  end subroutine
end module
