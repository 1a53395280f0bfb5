! Times the Fortran module against array assignment and `where`, on one thread.
! Each case checks first that both leave the same array, then takes the median of alternate runs.

!> The cases. Each does its work in Fortran, or through stridefill if `ours`.
module fortran_cases
  use, intrinsic :: iso_fortran_env, only: real64
  use stridefill
  implicit none

  integer :: n
  real(real64), allocatable :: a(:, :, :), source(:, :, :)
  logical, allocatable :: mask(:, :, :)

contains

  subroutine whole(ours)
    logical, intent(in) :: ours
    if (ours) then
      call sf_fill(a, 1.5d0)
    else
      a = 1.5d0
    end if
  end subroutine

  subroutine section(ours)
    logical, intent(in) :: ours
    if (ours) then
      call sf_fill(a(2:n - 1, :, ::2), 0d0)
    else
      a(2:n - 1, :, ::2) = 0
    end if
  end subroutine

  subroutine masked_fill(ours)
    logical, intent(in) :: ours
    if (ours) then
      call sf_masked_fill(a, mask, 1.5d0)
    else
      where (mask) a = 1.5d0
    end if
  end subroutine

  subroutine masked_copy(ours)
    logical, intent(in) :: ours
    if (ours) then
      call sf_masked_copy(a, mask, source)
    else
      where (mask) a = source
    end if
  end subroutine

  subroutine identity(ours)
    logical, intent(in) :: ours
    integer :: i, k
    if (ours) then
      call sf_set_identity(a)
    else
      do k = 1, n
        a(:, :, k) = 0
        do i = 1, n
          a(i, i, k) = 1
        end do
      end do
    end if
  end subroutine

  subroutine halo(ours)
    logical, intent(in) :: ours
    if (ours) then
      call sf_fill_halo(a, 2, 0d0)
    else
      a(:, :, :2) = 0
      a(:, :, n - 1:) = 0
      a(:, :2, 3:n - 2) = 0
      a(:, n - 1:, 3:n - 2) = 0
      a(:2, 3:n - 2, 3:n - 2) = 0
      a(n - 1:, 3:n - 2, 3:n - 2) = 0
    end if
  end subroutine
end module

program fortran_benchmark
  use, intrinsic :: iso_fortran_env, only: compiler_version, int64, real64
  use fortran_cases
  implicit none

  integer, parameter :: sides(*) = [8, 256], runs = 9
  integer :: side, i

  print '(2a)', 'Fortran compiler: ', compiler_version()
  print '(a, t36, a5, 2a16, a10)', 'case on real64 a(n, n, n)', 'n', 'Fortran us', 'stridefill us', 'speed-up'
  do side = 1, size(sides)
    n = sides(side)
    allocate (a(n, n, n), source(n, n, n), mask(n, n, n))
    call random_number(source)
    call compare('a = 1.5', whole)
    call compare('a(2:n-1, :, ::2) = 0', section)
    mask = source < 0.5
    call compare('where (random) a = 1.5', masked_fill)
    call compare('where (random) a = source', masked_copy)
    mask = reshape([(mod(i / 1000, 2) == 0, i=1, size(mask))], shape(mask))
    call compare('where (runs of 1000) a = 1.5', masked_fill)
    call compare('identity', identity)
    call compare('halo of width 2', halo)
    deallocate (a, source, mask)
  end do

contains

  subroutine compare(name, work)
    character(len=*), intent(in) :: name
    procedure(whole) :: work
    real(real64), allocatable :: expected(:, :, :)
    real(real64) :: theirs(runs), ours(runs)
    integer :: run

    a = -1
    call work(.false.)
    allocate (expected, source=a)
    a = -1
    call work(.true.)
    if (any(a /= expected)) error stop 'stridefill and Fortran differ on '//name
    do run = 1, runs
      theirs(run) = microseconds(work, .false.)
      ours(run) = microseconds(work, .true.)
    end do
    print '(a, t36, i5, 2f16.2, f10.2)', name, n, median(theirs), median(ours), median(theirs) / median(ours)
  end subroutine

  !> Small arrays are written many times, to outlast the clock's tick.
  real(real64) function microseconds(work, ours)
    procedure(whole) :: work
    logical, intent(in) :: ours
    integer(int64) :: start, finish, rate
    integer :: calls, call_number

    calls = max(1, 2**22 / size(a))
    call system_clock(start, rate)
    do call_number = 1, calls
      call work(ours)
    end do
    call system_clock(finish)
    microseconds = 1d6 * real(finish - start, real64) / real(rate * calls, real64)
  end function

  real(real64) function median(times)
    real(real64), intent(in) :: times(runs)
    integer :: run
    median = minval(times, mask=[(2 * count(times <= times(run)) > runs, run=1, runs)])
  end function
end program
