! Threads may call the module at once, and each gets its own result and its own message.
program threads_test
  use checks, only: check, finish
  use stridefill
  implicit none

  integer :: thread, wrong

  wrong = 0
  !$omp parallel do num_threads(4) reduction(+:wrong)
  do thread = 1, 4
    wrong = wrong + wrong_results(thread)
  end do
  call check(wrong == 0, 'calls from four threads')
  call finish()

contains

  recursive integer function wrong_results(number)
    integer, intent(in) :: number
    integer :: a(16), round, stat
    character(len=200) :: message

    wrong_results = 0
    do round = 1, 20000
      a = 0
      call sf_fill(a(::number), round)
      if (any(a(::number) /= round) .or. count(a /= 0) /= size(a(::number))) then
        wrong_results = wrong_results + 1
      end if
      if (mod(round, 20) /= 0) cycle
      call sf_fill(a, 0, channel_dim=1 + number, stat=stat, errmsg=message)
      if (index(message, 'dimension '//achar(iachar('1') + number)) == 0) then
        wrong_results = wrong_results + 1
      end if
    end do
  end function
end program
