! Every type and kind is told from the others, whatever its size.
program types_test
  use, intrinsic :: iso_c_binding, only: c_loc
  use, intrinsic :: iso_fortran_env, only: int8, int64, real64, real128
  use checks
  use stridefill
  implicit none

  ! On x86 these are 10 and 16, of 16 bytes each. A compiler that lacks one uses another twice.
  integer, parameter :: wide = max(selected_real_kind(18), real64), quad = max(real128, wide)

  call wide_reals_are_converted_as_in_an_assignment()
  call wide_reals_of_two_kinds_are_not_copied()
  call logicals_have_the_bits_of_an_assignment()
  call strings_have_their_own_length()
  call errmsg_has_its_own_length()
  call finish()

contains

  subroutine wide_reals_are_converted_as_in_an_assignment()
    real(wide) :: w(3)
    real(quad) :: q(5)
    complex(quad) :: z(2)
    complex :: narrow
    real(real64) :: d
    integer :: i

    call sf_fill(q(1), 1.5_wide)
    call sf_fill(q(2), 0.1_wide)
    call sf_fill(q(3), 0.1_quad)
    call sf_fill(q(4), huge(1_int64))
    call sf_fill(q(5), 0.25)
    call check(all(q == [real(quad) :: 1.5_wide, 0.1_wide, 0.1_quad, huge(1_int64), 0.25]), &
               'to quad')
    call sf_fill(w(1), 1.5_quad)
    call sf_fill(w(2), 0.1_quad)
    call sf_copy(w(3), w(1))
    call check(all(w == [real(wide) :: 1.5_quad, 0.1_quad, 1.5]), 'from quad')
    call sf_fill(z(1), (0.1_wide, -2.0_wide))
    call sf_fill(z(2), 3)
    call check(all(z == [complex(quad) :: (0.1_wide, -2.0_wide), 3]), 'to a complex quad')
    call sf_fill(narrow, (0.1_quad, 0.2_quad))
    ! By way of a narrower real this would become a tie, and be rounded down.
    call sf_fill(d, (1 + epsilon(q)) + epsilon(d) / 2)
    call sf_fill(i, 7.0_quad)
    call check(narrow == (0.1, 0.2) .and. d == 1 + epsilon(d) .and. i == 7, 'rounded once')
    call sf_fill(i, 1 + epsilon(q), stat=stat, errmsg=message)
    call refused('round it first')
    if (wide == quad) return
    call sf_copy(w(1), w(3), negated=.true.)
    call check(w(1) == -1.5, 'a long double is negated')
  end subroutine

  subroutine wide_reals_of_two_kinds_are_not_copied()
    real(wide), target :: w(2)
    real(quad), target :: q(2)

    if (wide == quad) then
      print '(a)', 'Skipped two kinds of wide reals: this compiler has one.'
      return
    end if
    w = 1
    q = 2
    call sf_copy(w, sf_view(q), stat=stat, errmsg=message)
    call refused('src is real(16), and the array written is real(10)')
    call sf_copy(q, sf_view(w), stat=stat, errmsg=message)
    call refused('src is real(10), and the array written is real(16)')
    call check(all(w == 1) .and. all(q == 2), 'nothing is written')
  end subroutine

  subroutine logicals_have_the_bits_of_an_assignment()
    logical(1) :: narrow(2)
    logical(8) :: broad(2)

    narrow = .true.
    broad = .true.
    call sf_fill(narrow(1), .true._8)
    call sf_fill(broad(1), .true._1)
    call check(transfer(narrow(1), 0_int8) == transfer(narrow(2), 0_int8) .and. &
               transfer(broad(1), 0_int64) == transfer(broad(2), 0_int64), 'true')
    call sf_masked_fill(broad, [.false._2, .true._2], .false., inverted=.true._1)
    call check(logical(.not. broad(1) .and. broad(2), kind(.true.)), &
               'false, under an inverted mask')
  end subroutine

  subroutine strings_have_their_own_length()
    character(len=3), target :: words(3)
    character(len=8) :: line
    type(sf_array) :: view
    type(sf_batch) :: batch

    line = 'abcdefgh'
    words = '---'
    call sf_copy(words(1), line(2:4))
    call sf_copy(line(:2), 'XY')
    call check(all(words == ['bcd', '---', '---']) .and. line == 'XYcdefgh', 'scalars')
    view = sf_host_array(c_loc(words), line(:3), [3])
    call sf_fill_halo(view, 1, sf_side_constant(line(6:)))
    call check(all(words == ['fgh', '---', 'fgh']), 'a mold and a side')
    call sf_batch_create(batch)
    call sf_batch_fill(batch, sf_view(words(2:)), 'new')
    call sf_batch_run(batch)
    call sf_batch_destroy(batch)
    call check(all(words == ['fgh', 'new', 'new']), 'a value for a batch')
    call sf_copy(words, line, stat=stat, errmsg=message)
    call refused('src is character(len=8), and the array written is character(len=3)')
  end subroutine

  subroutine errmsg_has_its_own_length()
    character(len=200) :: room
    character(len=100), target :: long(2)
    type(sf_batch) :: unmade
    type(sf_array) :: view
    type(sf_side) :: side
    integer :: call_number

    long = 'text'
    do call_number = 1, 6
      room = repeat('-', len(room))
      select case (call_number)
      case (1)
        call sf_batch_fill(unmade, sf_view(long), long(1), stat=stat, errmsg=room(:20))
      case (2)
        view = sf_host_array(c_loc(long), long(1), [-1], stat=stat, errmsg=room(:20))
      case (3)
        call sf_batch_set_value(unmade, 1, long(1), stat=stat, errmsg=room(:20))
      case (4)
        side = sf_side_constant([long, long], stat=stat, errmsg=room(:20))
      case (5)
        call sf_fill(long, 1, stat=stat, errmsg=room(:20))
      case (6)
        view = sf_section(sf_view(long), long(1), stat=stat, errmsg=room(:20))
      end select
      call check(stat /= sf_success .and. room(:12) == 'stridefill::' .and. &
                 verify(room(21:), '-') == 0, 'errmsg of call '//achar(iachar('0') + call_number))
    end do
  end subroutine
end program
