! Copies, index lists, channels and views, beside Fortran's own statements.
program copies_test
  use, intrinsic :: iso_c_binding, only: c_loc
  use, intrinsic :: iso_fortran_env, only: int8, int64
  use checks
  use stridefill
  implicit none

  call copy_is_assignment()
  call packing_is_in_array_element_order()
  call indices_are_vector_subscripts()
  call an_index_out_of_range_is_an_error_unless_skipping()
  call channels_take_a_value_each()
  call views_are_sections_reshapes_and_diagonals()
  call empty_sections_are_left_alone()
  call bounds_may_end_at_minus_one()
  call arrays_of_assumed_rank_are_handed_on()
  call arrays_that_an_intrinsic_allocated_are_whole()
  call text_keeps_its_length()
  call finish()

contains

  subroutine copy_is_assignment()
    real :: a(5, 4, 3), b(5, 4, 3), wide(10, 4, 3), turned(4, 5), profile(3)
    complex(8) :: z(2)

    call random_number(wide)
    call random_number(turned)
    call random_number(profile)
    call sf_copy(a, wide(10:1:-2, :, :))
    b = wide(10:1:-2, :, :)
    call check(all(a == b), 'a section')
    call sf_copy(a(:, :, 2), turned, along=[2, 1])
    b(:, :, 2) = transpose(turned)
    call check(all(a == b), 'a transposition')
    call sf_copy(a(2, :, :), profile, along=2, negated=.true.)
    b(2, :, :) = -spread(profile, 1, 4)
    call check(all(a == b), 'a negated source along a dimension')
    call sf_masked_copy(a, a(:, :, 1) > 0.5, profile, along=[1, 2], src_along=3, negated=.true.)
    where (spread(b(:, :, 1) > 0.5, 3, 3)) b = -spread(spread(profile, 1, 4), 1, 5)
    call check(all(a == b), 'a mask and a source along their own dimensions')
    call sf_copy(z, [(0d0, 1d0), (2d0, -3d0)], negated=.true.)
    call check(all(z == [(0d0, -1d0), (-2d0, 3d0)]) .and. transfer(real(z(1)), 0_int64) < 0, &
               'both parts')
  end subroutine

  subroutine packing_is_in_array_element_order()
    integer :: a(6, 5), b(6, 5), buffer(12), i

    a = reshape([(i, i=1, 30)], shape(a))
    call sf_pack(buffer, a(2:5, ::2))
    call check(all(buffer == [a(2:5, ::2)]), 'pack')
    call sf_pack(buffer, a(2:5, ::2), sf_order_row_major)
    call check(all(buffer == [transpose(a(2:5, ::2))]), 'pack by rows')
    b = a
    call sf_unpack(a(:3, 2:), buffer)
    b(:3, 2:) = reshape(buffer, [3, 4])
    call sf_unpack(a(4:, :4), buffer, order=sf_order_row_major)
    b(4:, :4) = reshape(buffer, [3, 4], order=[2, 1])
    call check(all(a == b), 'unpack')
  end subroutine

  subroutine indices_are_vector_subscripts()
    real(8) :: store(0:7, 4), expected(0:7, 4), rows(3, 4), columns(6, 2)
    integer(int64) :: skipped

    call random_number(store)
    expected = store
    ! The rows 0 and 7 lie just outside, where an index out of range would land.
    associate (a => store(1:6, :), b => expected(1:6, :))
      call sf_gather(rows, a, [6, 1, 6])
      call check(all(rows == b([6, 1, 6], :)), 'gather')
      call sf_gather(columns, a, [4_int64, 1_int64], dim=2, negated=.true.)
      call check(all(columns == -b(:, [4, 1])), 'gather columns')
      call sf_scatter(a, [2, 3], columns, dim=2)
      b(:, [2, 3]) = columns
      call sf_scatter(a, [0, 5, 7], rows, skipped=skipped)
      b(5, :) = rows(2, :)
      call check(all(store == expected) .and. skipped == 2, 'scatter')
      call sf_fill_indexed(a, [1, 6, 0, -1, 7, 1, -huge(1)], 9, skipped=skipped)
      b([1, 6], :) = 9
      call check(all(store == expected) .and. skipped == 4, 'fill_indexed')
    end associate
  end subroutine

  subroutine an_index_out_of_range_is_an_error_unless_skipping()
    integer :: a(3), picked(2), wrong

    do wrong = 0, 4, 4
      a = [1, 2, 3]
      picked = 9
      call sf_fill_indexed(a, [3, wrong], 0, stat=stat, errmsg=message)
      call refused('from 1 to 3; correct the list, or to skip such indices, pass skipping')
      call sf_gather(picked, a, [3, wrong], skipping=.false., stat=stat, errmsg=message)
      call refused('from 1 to 3; correct the list, or to skip such indices, pass skipping')
      call sf_scatter(a, [3, wrong], picked, stat=stat, errmsg=message)
      call refused('from 1 to 3; correct the list, or to skip such indices, pass skipping')
      call check(all([a, picked] == [1, 2, 3, 9, 9]), 'nothing is written')
      call sf_gather(picked, a, [3, wrong], skipping=.true.)
      call sf_scatter(a, [wrong, 1], picked, skipping=.true.)
      call sf_fill_indexed(a, [2, wrong], 0, skipping=.true.)
      call check(all([a, picked] == [9, 0, 3, 3, 9]), 'skipping')
    end do
  end subroutine

  subroutine channels_take_a_value_each()
    integer(int8) :: image(3, 4, 2)
    real :: matrices(2, 2, 2)
    logical :: mask(4, 2)

    call sf_fill(image, [127, 64, 0], channel_dim=1)
    call check(all(image == spread(spread([127, 64, 0], 2, 4), 3, 2)), 'channels first')
    call sf_fill(image, [1.0, 2.0], channel_dim=3)
    call check(all(image(:, :, 1) == 1) .and. all(image(:, :, 2) == 2), 'channels last')
    mask = .false.
    mask(3, 2) = .true.
    call sf_masked_fill(image, mask, [7, 8, 9], channel_dim=1)
    call check(all(image(:, 3, 2) == [7, 8, 9]) .and. count(image > 2) == 3, 'a mask of pixels')
    call sf_set_identity(matrices, diagonal=[3, 4], channel_dim=1)
    call check(all([matrices] == [3, 4, 0, 0, 0, 0, 3, 4]), 'a matrix of channels')
  end subroutine

  subroutine views_are_sections_reshapes_and_diagonals()
    type :: point
      real :: x = 1, y = 2
    end type
    integer, target :: a(4, 5, 2), flat(24)
    integer :: b(4, 5, 2), square(2, 3, 2), i
    type(point), target :: points(3)
    type(sf_array) :: part

    a = 0
    b = 0
    part = sf_diagonal(sf_view(a), offset=2)
    call sf_copy(part, [1, 2, 3], along=1)
    do i = 1, 3
      b(i, i + 2, :) = i
    end do
    part = sf_diagonal(sf_view(a), dims=[3, 1])
    call sf_fill(part, 4)
    b(1, :, 1) = 4
    b(2, :, 2) = 4
    call check(all(a == b), 'diagonals')
    part = sf_section(sf_view(a), [4, 2, 2], [0, 5, 2], [-3, 2, 1])
    call sf_unpack(part, [5, 6, 7, 8])
    b(4:0:-3, 2:5:2, 2) = reshape([5, 6, 7, 8], [2, 2])
    part = sf_section(sf_view(a), lower=3)
    call sf_fill(part, 9)
    call check(all(a == b), 'sections')
    flat = [(i, i=1, 24)]
    call sf_copy(square, sf_reshape(sf_view(flat(::2)), [2, 3, 2]))
    call check(all(square == reshape(flat(::2), [2, 3, 2])), 'reshape')
    part = sf_host_array(c_loc(points(1)%y), 0.0, [3], strides=[2])
    call sf_fill(part, 7)
    call check(all(points%x == 1) .and. all(points%y == 7), 'a component by its address')
  end subroutine

  subroutine empty_sections_are_left_alone()
    integer :: a(6, 6), last
    character(len=3) :: no_words(0)
    type :: point
      real :: x, y
    end type
    type(point) :: points(2)

    a = 9
    do last = 0, 4
      call sf_fill(a(5:last, :), 1)
      call sf_copy(a(:, 5:max(last, 4)), a(:, 5:max(last, 4)))
    end do
    call sf_fill_indexed(a, [integer ::], 1)
    call sf_fill_indexed(a, pack(a, a /= 9), 1)
    call sf_masked_copy(a(:, last:4), a(:, last:4) > 0, a(:, last:4) + 1)
    call sf_fill(points(:last - 5)%y, 1)
    call sf_masked_copy(a(:0, 1), [logical ::], [integer ::])
    call sf_masked_fill(no_words, [logical ::], 'abc')
    call check(all(a == 9), 'empty sections')
  end subroutine

  ! That is how gfortran marks an assumed size.
  subroutine bounds_may_end_at_minus_one()
    integer, allocatable, target :: a(:, :), values(:)
    integer(2) :: b(-2:-1)
    logical :: mask(-2:-1)
    type(sf_array) :: view

    allocate (a(2, -3:-1), values(-3:-1))
    values(:) = [1, 2, 3]
    call sf_fill(a, values, channel_dim=2)
    view = sf_view(values)
    call sf_fill(view, 7)
    b = 0
    mask = [.false., .true.]
    call sf_masked_fill(b, mask, 5)
    call check(all([a] == [1, 1, 2, 2, 3, 3]) .and. all(values == 7) .and. all(b == [0, 5]), &
               'an upper bound of -1')
    call fill_assumed_size(values)
    call refused('a is an assumed-size array')
  end subroutine

  subroutine fill_assumed_size(a)
    integer, intent(inout) :: a(-2:*)

    call sf_fill(a, 1, stat=stat, errmsg=message)
  end subroutine

  subroutine fill_any_rank(a)
    integer, intent(inout) :: a(..)

    call sf_fill(a, 3)
  end subroutine

  subroutine negate_any_rank(a)
    real, intent(inout) :: a(..)

    call sf_copy(a, a, negated=.true.)
  end subroutine

  subroutine arrays_of_assumed_rank_are_handed_on()
    integer :: a(4, 2)
    real :: x(3)

    a = 0
    call fill_any_rank(a(::2, :))
    call check(all(a(::2, :) == 3) .and. all(a(2::2, :) == 0), 'fill of an assumed rank')
    x = 1
    call negate_any_rank(x(2:))
    call check(all(x == [1, -1, -1]), 'copy of an assumed rank')
  end subroutine

  ! gfortran leaves a part of their descriptors unset.
  subroutine arrays_that_an_intrinsic_allocated_are_whole()
    integer, allocatable, target, save :: a(:, :), b(:)
    type(sf_array) :: view

    a = reshape([1, 2, 3, 4, 5, 6], [2, 3])
    b = cshift([a], 1)
    call sf_unpack(a, b)
    call check(all([a] == [2, 3, 4, 5, 6, 1]), 'arrays that an intrinsic allocated')
    view = sf_view(b)
    call sf_fill(view, 7)
    call check(all(b == 7), 'a view of such an array')
  end subroutine

  subroutine text_keeps_its_length()
    character(len=*), parameter :: constant = 'two'
    character(len=:), allocatable :: deferred
    character(len=3) :: words(4)

    deferred = 'six'
    call sf_fill(words, 'one')
    call sf_fill(words(2), constant)
    call sf_masked_fill(words(3:), .true., deferred)
    call sf_fill(words(4:), trim('ten  '))
    call check(all(words == ['one', 'two', 'six', 'ten']), 'strings of every origin')
    call sf_copy(words(1)(2:3), words(2)(:2))
    call check(all(words(:2) == ['otw', 'two']), 'substrings')
    message = repeat('-', 30)
    call sf_fill(words, 'four', stat=stat, errmsg=message(3:12))
    call check(message(:14) == '--stridefill--', 'errmsg as a substring')
    message = ''
  end subroutine
end program
