! Times the Fortran module against array assignment and `where`, on one thread.
! Each case checks first that both leave the same array, then takes the median of alternate runs.
! `--records` prints lines for `./dev compare` in place of the table.
! `--quick` times small arrays only.

!> The cases. Each does its work in Fortran, or through stridefill if `ours`.
module fortran_cases
  use, intrinsic :: iso_fortran_env, only: real64
  use stridefill
  implicit none

  integer :: n
  real(real64), allocatable :: a(:, :, :), source(:, :, :)
  integer, allocatable :: planes(:)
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
      call sf_fill_halo(a, [2, 2, 2], 0d0)
    else
      a(:, :, :2) = 0
      a(:, :, n - 1:) = 0
      a(:, :2, 3:n - 2) = 0
      a(:, n - 1:, 3:n - 2) = 0
      a(:2, 3:n - 2, 3:n - 2) = 0
      a(n - 1:, 3:n - 2, 3:n - 2) = 0
    end if
  end subroutine

  subroutine copy(ours)
    logical, intent(in) :: ours
    if (ours) then
      call sf_copy(a(2:n - 1, 2:n - 1, :), source(:n - 2, :n - 2, :))
    else
      a(2:n - 1, 2:n - 1, :) = source(:n - 2, :n - 2, :)
    end if
  end subroutine

  subroutine transposition(ours)
    logical, intent(in) :: ours
    integer :: j
    if (ours) then
      call sf_copy(a, source, along=[3, 2, 1])
    else
      do j = 1, n
        a(:, j, :) = transpose(source(:, j, :))
      end do
    end if
  end subroutine

  subroutine gather(ours)
    logical, intent(in) :: ours
    if (ours) then
      call sf_gather(a, source, planes, dim=3)
    else
      a(:, :, :) = source(:, :, planes)
    end if
  end subroutine

  subroutine periodic(ours)
    logical, intent(in) :: ours
    integer :: i, j, k
    if (ours) then
      call sf_fill_halo(a, [2, 2, 2], sf_side_periodic())
      return
    end if
    ! Loops, since the compiler would make a temporary for each array statement.
    do k = 3, n - 2
      do j = 3, n - 2
        do i = 1, 2
          a(i, j, k) = a(n - 4 + i, j, k)
          a(n - 2 + i, j, k) = a(2 + i, j, k)
        end do
      end do
      do j = 1, 2
        a(:, j, k) = a(:, n - 4 + j, k)
        a(:, n - 2 + j, k) = a(:, 2 + j, k)
      end do
    end do
    do k = 1, 2
      a(:, :, k) = a(:, :, n - 4 + k)
      a(:, :, n - 2 + k) = a(:, :, 2 + k)
    end do
  end subroutine
end module

program fortran_benchmark
  use, intrinsic :: iso_fortran_env, only: compiler_version, int64, real64
  use fortran_cases
  implicit none

  integer, parameter :: sides(*) = [8, 16, 256], runs = 9
  logical :: records = .false., quick = .false.
  integer :: side, i

  call read_options()
  if (records) then
    print '(2a)', 'context;fortran;', compiler_version()
  else
    print '(2a)', 'Fortran compiler: ', compiler_version()
    print '(a, t44, a5, 2a16, a10)', 'case on real64 a(n, n, n)', 'n', 'Fortran us', &
      'stridefill us', 'speed-up'
  end if
  do side = 1, merge(1, size(sides), quick)
    n = sides(side)
    allocate (a(n, n, n), source(n, n, n), mask(n, n, n))
    call random_number(source)
    call compare('fill', 'whole', 'a = 1.5', whole)
    call compare('fill', 'section', 'a(2:n-1, :, ::2) = 0', section)
    mask = source < 0.5
    call compare('masked_fill', 'random', 'where (random) a = 1.5', masked_fill)
    call compare('masked_copy', 'random', 'where (random) a = source', masked_copy)
    mask = reshape([(mod(i / 1000, 2) == 0, i=1, size(mask))], shape(mask))
    call compare('masked_fill', 'runs', 'where (runs of 1000) a = 1.5', masked_fill)
    call compare('set_identity', 'matrices', 'identity', identity)
    call compare('fill_halo', 'constant', 'constant halo of width 2', halo)
    call compare('fill_halo', 'periodic', 'periodic halo of width 2', periodic)
    call compare('copy', 'section', 'a(2:n-1, 2:n-1, :) = a section', copy)
    call compare('copy', 'transposed', 'a(i, j, k) = source(k, j, i)', transposition)
    planes = [(mod(7 * i, n) + 1, i=1, n)]
    call compare('gather', 'planes', 'a = source(:, :, planes)', gather)
    deallocate (a, source, mask)
  end do

contains

  subroutine read_options()
    character(len=100) :: option
    integer :: number

    do number = 1, command_argument_count()
      call get_command_argument(number, option)
      select case (option)
      case ('--records')
        records = .true.
      case ('--quick')
        quick = .true.
      case default
        error stop 'unknown option '//trim(option)//'; there are --records and --quick'
      end select
    end do
  end subroutine

  subroutine compare(operation, name, label, work)
    character(len=*), intent(in) :: operation, name, label
    procedure(whole) :: work
    character(len=*), parameter :: record = '(5a, i0, 3a, es12.5, a, i0, 3a, i0)'
    real(real64), allocatable :: expected(:, :, :)
    real(real64) :: theirs(runs), ours(runs)
    integer(int64) :: bytes
    integer :: run

    ! No case writes one of these numbers where it was, so what changes is what was written.
    a = -1 - source
    call work(.false.)
    allocate (expected, source=a)
    bytes = 8 * count(a /= -1 - source, kind=int64)
    a = -1 - source
    call work(.true.)
    if (any(a /= expected)) error stop 'stridefill and Fortran differ on '//label
    do run = 1, runs
      theirs(run) = microseconds(work, .false.)
      ours(run) = microseconds(work, .true.)
    end do
    if (records) then
      print record, 'result;', operation, ';', name, '-', n, ';', 'Fortran', ';', median(theirs), &
        ';', bytes, ';', label, ' with n = ', n
      print record, 'result;', operation, ';', name, '-', n, ';', 'stridefill', ';', median(ours), &
        ';', bytes, ';', label, ' with n = ', n
    else
      print '(a, t44, i5, 2f16.2, f10.2)', label, n, median(theirs), median(ours), &
        median(theirs) / median(ours)
    end if
  end subroutine

  !> Small arrays are written many times, to outlast the clock's tick.
  real(real64) function microseconds(work, ours)
    procedure(whole) :: work
    logical, intent(in) :: ours
    integer(int64) :: start, finish, rate
    integer :: calls, call_number

    calls = max(1, merge(2**14, 2**22, quick) / size(a))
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
