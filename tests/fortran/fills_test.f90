! Fills, beside Fortran's own assignment and `where`.
! With any argument, the program makes a wrong call without `stat`.
program fills_test
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env
  use checks
  use stridefill
  implicit none

  if (command_argument_count() > 0) call sf_fill(stat, 0.5)
  call sections_are_written_in_place()
  call every_intrinsic_type_is_filled()
  call masks_act_as_where()
  call identity_is_in_the_first_two_dimensions()
  call halos_leave_the_interior()
  call wrong_use_gives_a_status_and_writes_nothing()
  call finish()

contains

  subroutine sections_are_written_in_place()
    real(real64), target :: a(9, 4, 7), b(9, 4, 7)
    real(real64), allocatable :: shifted(:, :)
    real(real64), pointer :: section(:, :)
    integer :: n

    call random_number(a)
    b = a
    call sf_fill(a(2:8, :, ::2), 0d0)
    b(2:8, :, ::2) = 0
    call sf_fill(a(9:1:-3, 2, 6:2:-2), -1d0)
    b(9:1:-3, 2, 6:2:-2) = -1
    section => a(::4, 3, :)
    call sf_fill(section, 2)
    b(::4, 3, :) = 2
    call sf_fill(a(1, 1, 2), 3.0)
    b(1, 1, 2) = 3
    call check(all(a == b), 'sections')

    ! Not 5:3, which gfortran describes as it does an assumed size.
    do n = 0, 4, 2
      call sf_fill(a(:, :, 5:n), 4d0)
      call sf_fill(a(5:n - 1, :, 1), 4d0)
      allocate (shifted(2, 5:n))
      call sf_fill(shifted, 4d0)
      deallocate (shifted)
    end do
    call check(all(a == b), 'empty sections')

    allocate (shifted(-3:3, 0:2))
    call sf_fill(shifted, -0d0)
    call check(all(transfer(shifted, 0_int64, 21) == ibset(0_int64, 63)), 'negative zero')

    ! A copy that went in and out would leave the mask apart from the destination.
    block
      integer :: c(8)
      c = 1
      call sf_masked_fill(c(1:5:2), c(3:7:2), 0, stat=stat, errmsg=message)
      call refused('overlap')
    end block
  end subroutine

  subroutine every_intrinsic_type_is_filled()
    integer, parameter :: wide = max(selected_real_kind(18), real64), quad = max(real128, real64)
    integer(int8) :: i1(3) = 0
    integer(int16) :: i2(3) = 0
    integer(int32) :: i4(2, 1, 2, 1, 2, 1, 2, 2) = 0
    integer(int64) :: i8(3) = 0
    real(real32) :: r4(3) = 0
    real(wide) :: r10(3) = 0
    real(quad) :: r16(3) = 0
    complex(real32) :: c4(3) = 0
    complex(real64) :: c8(3) = 0
    logical :: l4(3) = .false.
    logical(c_bool) :: l1(3) = .false.
    character(len=3) :: words(3) = 'old'

    call sf_fill(i1(::2), -128)
    call sf_fill(i2(::2), 300)
    call sf_fill(i4, -7d0)
    call sf_fill(i8(::2), huge(i8))
    call sf_fill(r4(::2), 0.1d0)
    call sf_fill(r10(::2), 0.1_wide)
    call sf_fill(r16(::2), 0.1_quad)
    call sf_fill(c4(::2), 2)
    call sf_fill(c8(::2), (1d0, -2d0))
    call sf_fill(l4(::2), .true.)
    call sf_fill(l1(::2), .true.)
    call sf_fill(words(::2), 'new')
    call check(all(i1 == [-128, 0, -128]) .and. all(i2 == [300, 0, 300]) .and. all(i4 == -7) .and. &
               all(i8 == [1, 0, 1] * huge(i8)), 'integers')
    call check(all(r4 == [0.1, 0.0, 0.1]) .and. all(r10 == [1, 0, 1] * 0.1_wide) .and. &
               all(r16 == [1, 0, 1] * 0.1_quad), 'reals')
    call check(all(c4 == [2, 0, 2]) .and. all(c8 == [1, 0, 1] * (1d0, -2d0)), 'complex numbers')
    call check(all(l4 .eqv. [.true., .false., .true.]) .and. all(l1 .eqv. l4), 'logicals')
    call check(all(words == ['new', 'old', 'new']), 'characters')
  end subroutine

  subroutine masks_act_as_where()
    real :: a(70, 5), b(70, 5), source(5, 70)
    logical :: mask(70, 5)

    call random_number(a)
    call random_number(source)
    b = a
    mask = a > 0.5
    call sf_masked_fill(a, mask, 2.0)
    where (mask) b = 2
    call sf_masked_fill(a(::2, :), a(::2, :) < 0.2, 3.0)
    where (b(::2, :) < 0.2) b(::2, :) = 3
    call check(all(a == b), 'masked fill')
    call sf_masked_copy(a, mask, transpose(source), inverted=.true.)
    where (.not. mask) b = transpose(source)
    call check(all(a == b), 'inverted masked copy')
    call sf_masked_fill(a, [0, 2, 0, 0, 0], 4.0, along=2)
    b(:, 2) = 4
    call check(all(a == b), 'integer mask along a dimension')
    call sf_masked_copy(a, mask, 5.0, sf_unselected_zero)
    call check(all(a == merge(5, 0, mask)), 'zero where unselected')
  end subroutine

  subroutine identity_is_in_the_first_two_dimensions()
    integer :: a(2, 3, 4)

    call sf_set_identity(a)
    call check(all(a == spread(reshape([1, 0, 0, 1, 0, 0], [2, 3]), 3, 4)), 'identity')
    a = 9
    call sf_set_identity(a, diagonal=2, off_diagonal=7, offset=1, part=sf_part_upper)
    call check(all(a == spread(reshape([9, 9, 2, 9, 7, 2], [2, 3]), 3, 4)), 'upper part')
  end subroutine

  subroutine halos_leave_the_interior()
    integer :: a(6, 7), b(6, 7)

    a = 9
    b = 1
    b(3:4, 3:5) = 9
    call sf_fill_halo(a, [2, 2], 1)
    call check(all(a == b), 'a width for each dimension')
    a = 9
    b = 1
    b(2:6, 1:4) = 9
    call sf_fill_halo(a, [1, 0], 1, high=[0_int64, 3_int64])
    call check(all(a == b), 'a width for each side')
  end subroutine

  subroutine fill_assumed_size(a)
    integer, intent(inout) :: a(2, *)
    call sf_fill(a, 1, stat=stat, errmsg=message)
  end subroutine

  subroutine wrong_use_gives_a_status_and_writes_nothing()
    type :: point
      real :: x = 0, y = 0
    end type
    integer :: a(2, 3), deep(1, 1, 1, 1, 1, 1, 1, 1, 1)
    character(len=3) :: words(2)
    character(len=10) :: short
    type(point) :: origin
    type(sf_queue) :: unmade
    type(sf_array) :: blank

    a = 9
    words = 'old'
    call fill_assumed_size(a)
    call refused('stridefill::fill: a is an assumed-size array')
    call sf_fill(a, 1, queue=unmade, stat=stat, errmsg=message)
    call refused('queue is null')
    call sf_fill(a, origin, stat=stat, errmsg=message)
    call refused('derived type')
    call sf_fill(a, 1, unmade, stat=stat, errmsg=message)
    call refused('a queue as queue=')
    call sf_fill(deep, 1, stat=stat, errmsg=message)
    call refused('rank 9')
    call sf_fill(a, 1.5, stat=stat, errmsg=message)
    call refused('1.5')
    call sf_fill(a, .true., stat=stat, errmsg=message)
    call refused('value is logical')
    call sf_fill(a, [1, 2], stat=stat, errmsg=message)
    call refused('must be a scalar')
    call sf_fill(words, 'long', stat=stat, errmsg=message)
    call refused('value is character(len=4), and a is character(len=3)')
    call sf_masked_fill(a, transpose(a) > 0, 1, stat=stat, errmsg=message)
    call refused('(3, 2)')
    call sf_masked_fill(a, [1, 1], 1, along=3, stat=stat, errmsg=message)
    call refused('dimension 3')
    call sf_set_identity(a(:, 1), stat=stat, errmsg=message)
    call refused('set_identity')
    call sf_fill_halo(a, 1.0, 1, stat=stat, errmsg=message)
    call refused('widths must be an integer')
    call sf_fill_halo(a, [1, 1], 1, high=[1], stat=stat, errmsg=message)
    call refused('high has 1 entries')
    call sf_fill(blank, 1, stat=stat, errmsg=message)
    call refused('was not made by')
    blank = sf_device_array(c_null_ptr, 0, [huge(0_int64), 4_int64, 4_int64], stat=stat, &
                            errmsg=message)
    call refused('overflows')
    call sf_fill(a, 1.5, stat=stat, errmsg=short)
    call check(short == 'stridefill', 'a long message is cut')
    call check(all(a == 9) .and. all(words == 'old'), 'nothing written')
    call sf_fill(a, 1, stat=stat, errmsg=message)
    call check(stat == sf_success .and. message == '', 'success leaves the message alone')
  end subroutine
end program
