! What some compilers pass wrongly to every procedure. Each case is tried on a plain procedure too.
! Where that is right, so is the module. Where it is not, the module refuses the call.
program compiler_faults_test
  use checks
  use stridefill
  implicit none

  type :: cell
    real(8) :: mass = 1, rho = 2
    integer :: width = 0
  end type

  type :: grid
    complex(8), allocatable :: z(:)
  end type

  call a_part_of_a_complex_component()
  call a_pointer_to_a_component()
  call a_component_as_a_list()
  call a_component_as_the_mask_of_a_rare_kind()
  call faults_that_nothing_reveals_are_a_plain_procedures_too()
  call finish()

contains

  subroutine plain_fill(a)
    real(8), intent(inout) :: a(:)

    a = -1
  end subroutine

  !> Judges the latest call.
  subroutine judge(name, plain_is_right, is_right, is_untouched)
    character(len=*), intent(in) :: name
    logical, intent(in) :: plain_is_right, is_right, is_untouched

    if (plain_is_right) then
      call check(stat == sf_success .and. is_right, name)
    else
      call check(is_untouched, name//' is left alone')
      call refused('is a component or part of each element')
    end if
  end subroutine

  subroutine a_part_of_a_complex_component()
    type(grid) :: g
    logical :: plain_is_right

    ! compile_errors.F90 has the calls that a compiler does not take.
#ifndef __INTEL_COMPILER
    allocate (g%z(4))
    g%z = (1, 2)
    call plain_fill(g%z%re)
    plain_is_right = all(g%z == (-1, 2))
    g%z = (1, 2)
    call sf_fill(g%z%re, -1d0, stat=stat, errmsg=message)
    call judge('g%z%re', plain_is_right, all(g%z == (-1, 2)), all(g%z == (1, 2)))
#ifdef PASSES_IMAGINARY_PARTS
    g%z = (1, 2)
    call plain_fill(g%z%im)
    plain_is_right = all(g%z == (1, -1))
    g%z = (1, 2)
    call sf_fill(g%z%im, -1d0, stat=stat, errmsg=message)
    call judge('g%z%im', plain_is_right, all(g%z == (1, -1)), all(g%z == (1, 2)))
#endif
#endif
  end subroutine

  subroutine point_at_rho(cells, part)
    type(cell), target :: cells(:)
    real(8), pointer, intent(out) :: part(:)

    part => cells%rho
  end subroutine

  subroutine a_pointer_to_a_component()
    type(cell), allocatable, target :: cells(:)
    real(8), pointer :: rho(:)
    logical :: plain_is_right

    allocate (cells(6))
    call point_at_rho(cells, rho)
    call plain_fill(rho)
    plain_is_right = all(cells%rho == -1) .and. all(cells%mass == 1)
    cells(:) = cell()
    call sf_fill(rho, -1d0, stat=stat, errmsg=message)
    call judge('a pointer from elsewhere', plain_is_right, &
               all(cells%rho == -1) .and. all(cells%mass == 1), &
               all(cells%rho == 2) .and. all(cells%mass == 1))

    cells(:) = cell()
    call plain_fill(rho(3::2))
    plain_is_right = all(cells%rho == [2, 2, -1, 2, -1, 2]) .and. all(cells%mass == 1)
    cells(:) = cell()
    call sf_fill(rho(3::2), -1d0, stat=stat, errmsg=message)
    call judge('a section of it', plain_is_right, &
               all(cells%rho == [2, 2, -1, 2, -1, 2]) .and. all(cells%mass == 1), &
               all(cells%rho == 2) .and. all(cells%mass == 1))
  end subroutine

  logical function arrives_as(list, expected)
    class(*), intent(in) :: list(:)
    integer, intent(in) :: expected(:)

    arrives_as = .false.
    select type (list)
    type is (integer)
      arrives_as = all(list == expected)
    end select
  end function

  subroutine a_component_as_a_list()
    type(cell) :: sides(2)
    integer :: a(3, 2)

    sides%width = [1, 0]
    a = 9
    call sf_fill_halo(a, sides%width, 0, stat=stat, errmsg=message)
    call judge('a component as the widths', arrives_as(sides%width, [1, 0]), &
               all([a] == [0, 9, 0, 0, 9, 0]), all(a == 9))
    call sf_fill_halo(a, (sides%width), 0)
    call check(all([a] == [0, 9, 0, 0, 9, 0]), 'a copy of it')
  end subroutine

  subroutine a_component_as_the_mask_of_a_rare_kind()
    type(cell) :: cells(2)
    integer(2) :: a(2)

    cells%width = [0, 1]
    a = 9
    call sf_masked_fill(a, cells%width, 0, stat=stat, errmsg=message)
    call judge('a component as the mask', arrives_as(cells%width, [0, 1]), all(a == [9, 0]), &
               all(a == 9))
  end subroutine

  !> The module may be wrong here, but only where a plain procedure is.
  subroutine faults_that_nothing_reveals_are_a_plain_procedures_too()
    type(cell), allocatable, target :: cells(:)
    real(8), pointer :: aligned(:)
    integer, pointer :: widths(:)
    real(8) :: copied(3)
    integer :: a(2, 3), list(2)

    allocate (cells(3))
    call point_at_mass(cells, aligned)
    copied = 0
    call sf_copy(copied, aligned, stat=stat, errmsg=message)
    call check(stat /= sf_success .or. all(copied == 1) .or. .not. is_all_ones(aligned), &
               'a pointer from elsewhere, to a first component')
    cells%width = [1, 2, 3]
    widths => cells%width
    a = 0
    call sf_fill(a, widths, channel_dim=2, stat=stat, errmsg=message)
    call check(stat /= sf_success .or. all(a(1, :) == [1, 2, 3]) .or. &
               .not. arrives_as(widths, [1, 2, 3]), 'a pointer to a component as a list')
    list = 0
    call fill_assumed_size(list)
    call check(stat /= sf_success .or. looks_assumed(pack(list, list /= 0)), &
               'an assumed size from 0, beside an empty expression')
  end subroutine

  subroutine fill_assumed_size(a)
    integer, intent(inout) :: a(0:*)

    call sf_fill(a, 0, stat=stat, errmsg=message)
  end subroutine

  logical function looks_assumed(a)
    integer, intent(in) :: a(..)

    looks_assumed = size(a, 1) == -1
  end function

  subroutine point_at_mass(cells, part)
    type(cell), target :: cells(:)
    real(8), pointer, intent(out) :: part(:)

    part => cells%mass
  end subroutine

  logical function is_all_ones(a)
    real(8), intent(in) :: a(:)

    is_all_ones = all(a == 1)
  end function
end program
