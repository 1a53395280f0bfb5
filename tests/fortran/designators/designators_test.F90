! Whatever can be an actual argument, beside the plain assignment.
! Each subroutine declares the arrays `r`, `z` and `c` in its own way, and includes designators.inc.
! That names parts of them, and includes operations.inc for each.

#define OWNER(name) name
#define REALS OWNER(r)
#define COMPLEXES OWNER(z)
#define CELLS OWNER(c)

!> Arrays of fixed size, on which the plain statements are made.
module twins
  use checks
  implicit none

  type :: cell
    real(8) :: mass, rho
    logical :: wet
    real(8) :: velocity(2)
  end type

  type, extends(cell) :: larger_cell
    integer :: more(3) = 0
  end type

  type :: grid
    real(8), allocatable :: r(:, :)
    complex(8), allocatable :: z(:, :)
    type(cell), allocatable :: c(:, :)
  end type

  integer, parameter :: m = 7, n = 4
  real(8) :: twin_r(m, n)
  complex(8) :: twin_z(m, n)
  type(cell) :: twin_c(m, n)
  character(len=40) :: declaration, designator

contains

  !> Gives every number its own value, in the arrays and in their twins.
  subroutine reset(r, z, c)
    real(8), intent(out) :: r(:, :)
    complex(8), intent(out) :: z(:, :)
    class(cell), intent(inout) :: c(:, :)
    integer :: i, j, k

    do j = 1, n
      do i = 1, m
        k = 10 * (i + m * j)
        twin_r(i, j) = k
        twin_z(i, j) = cmplx(k + 1, k + 2, 8)
        twin_c(i, j) = cell(k + 3, k + 4, mod(i + j, 3) == 0, [k + 5, k + 6])
        c(i, j)%mass = twin_c(i, j)%mass
        c(i, j)%rho = twin_c(i, j)%rho
        c(i, j)%wet = twin_c(i, j)%wet
        c(i, j)%velocity = twin_c(i, j)%velocity
      end do
    end do
    r = twin_r
    z = twin_z
  end subroutine

  !> Checks all of the three arrays, not only the part that was written, and resets them.
  subroutine compare(r, z, c, operation)
    real(8), intent(inout) :: r(:, :)
    complex(8), intent(inout) :: z(:, :)
    class(cell), intent(inout) :: c(:, :)
    character(len=*), intent(in) :: operation
    logical :: same
    integer :: i, j

    same = all(r == twin_r) .and. all(z == twin_z)
    do j = 1, n
      do i = 1, m
        same = same .and. c(i, j)%mass == twin_c(i, j)%mass .and. &
               c(i, j)%rho == twin_c(i, j)%rho .and. (c(i, j)%wet .eqv. twin_c(i, j)%wet) .and. &
               all(c(i, j)%velocity == twin_c(i, j)%velocity)
      end do
    end do
    call expect(same, operation)
    call reset(r, z, c)
  end subroutine

  subroutine expect(holds, operation)
    logical, intent(in) :: holds
    character(len=*), intent(in) :: operation

    call check(holds, operation//' on '//trim(designator)//' of '//trim(declaration))
  end subroutine
end module

!> Uses the module at second hand, as a program's own module of imports does.
module imports
  use stridefill
  use twins
  implicit none

  real(8), allocatable :: plain(:, :), flat(:)
  logical, allocatable :: mask(:, :)
  type(sf_array) :: view
end module

program designators_test
  use imports
  implicit none

  call fixed_arrays()
  call allocatable_arrays()
  call pointer_arrays()
  call class_arrays()
  call associated_names()
  call dummy_arrays()
  call components_of_an_object()
  call pointers_to_a_component()
  call scalars_and_substrings()
  call finish()

contains

  subroutine fixed_arrays()
    real(8) :: r(m, n)
    complex(8) :: z(m, n)
    type(cell) :: c(m, n)

    declaration = 'fixed arrays'
#include "designators.inc"
  end subroutine

  subroutine allocatable_arrays()
    real(8), allocatable :: r(:, :)
    complex(8), allocatable :: z(:, :)
    type(cell), allocatable :: c(:, :)

    declaration = 'allocatable arrays'
    allocate (r(m, n), z(m, n), c(m, n))
#define EVERY_OPERATION
#include "designators.inc"
#undef EVERY_OPERATION
    deallocate (r, z, c)
  end subroutine

  subroutine pointer_arrays()
    real(8), pointer :: r(:, :)
    complex(8), pointer :: z(:, :)
    type(cell), pointer :: c(:, :)

    declaration = 'pointers'
    allocate (r(m, n), z(m, n), c(m, n))
#define IS_TARGET
#include "designators.inc"
#undef IS_TARGET
    deallocate (r, z, c)
  end subroutine

  subroutine class_arrays()
    real(8) :: r(m, n)
    complex(8) :: z(m, n)
    class(cell), allocatable :: c(:, :)

    declaration = 'a class array'
    allocate (larger_cell :: c(m, n))
#define ONLY_CELLS
#include "designators.inc"
#undef ONLY_CELLS
    deallocate (c)
  end subroutine

  subroutine associated_names()
    type(grid) :: g

    declaration = 'associated names'
    allocate (g%r(m, n), g%z(m, n), g%c(m, n))
    associate (r => g%r, z => g%z, c => g%c)
#include "designators.inc"
    end associate
  end subroutine

  subroutine dummy_arrays()
    type(grid) :: g

    allocate (g%r(2 * m, n), g%z(m, 2 * n), g%c(m + 2, n))
    call on_dummies(g%r(::2, :), g%z(:, 2 * n:1:-2), g%c(2:m + 1, :))
  end subroutine

  subroutine on_dummies(r, z, c)
    real(8), intent(inout) :: r(:, :)
    complex(8), intent(inout) :: z(:, :)
    type(cell), intent(inout) :: c(:, :)

    declaration = 'dummies with strides'
#include "designators.inc"
  end subroutine

  subroutine components_of_an_object()
    class(grid), allocatable, target :: self

    declaration = 'components of a class object'
    allocate (self)
    allocate (self%r(m, n), self%z(m, n), self%c(m, n))
#undef OWNER
#define OWNER(name) self%name
    ! compiler_faults_test.F90 has self%z%im for these.
#if (defined(__GFORTRAN__) && __GNUC__ < 16) || defined(__INTEL_COMPILER)
#define NO_COMPLEX_PARTS
#endif
#define IS_TARGET
#include "designators.inc"
#undef IS_TARGET
#undef NO_COMPLEX_PARTS
#undef OWNER
#define OWNER(name) name
  end subroutine

  subroutine pointers_to_a_component()
    real(8) :: r(m, n)
    complex(8) :: z(m, n)
    type(cell), target :: c(m, n)
    real(8), pointer :: rho(:, :)

    declaration = 'rho => c%rho'
    call reset(r, z, c)
    rho => c%rho
#define IS_TARGET
    designator = 'a whole pointer'
#define PART rho
#define TWIN twin_c%rho
#include "operations.inc"
    designator = 'a section of a pointer'
#define PART rho(2:5, 2:)
#define TWIN twin_c(2:5, 2:)%rho
#include "operations.inc"
    associate (named => c%rho)
      designator = 'a whole associated name'
#define PART named
#define TWIN twin_c%rho
#include "operations.inc"
      designator = 'a section of an associated name'
#define PART named(2:5, 2:)
#define TWIN twin_c(2:5, 2:)%rho
#include "operations.inc"
    end associate
#undef IS_TARGET
  end subroutine

  subroutine scalars_and_substrings()
    real(8) :: r(m, n)
    complex(8) :: z(m, n)
    type(cell) :: c(m, n)
    character(len=5) :: words(3)

    declaration = 'fixed arrays'
    designator = 'scalars'
    call reset(r, z, c)
    call sf_fill(z(2, 3)%im, c(4, 1)%rho)
    twin_z(2, 3)%im = twin_c(4, 1)%rho
    call sf_copy(c(5, 2)%rho, z(1, 1)%im)
    twin_c(5, 2)%rho = twin_z(1, 1)%im
    call sf_masked_fill(r(3, 3), c(1, 2)%wet, z(6, 4)%im)
    twin_r(3, 3) = twin_z(6, 4)%im
    call compare(r, z, c, 'fill and copy')
    words = 'abcde'
    call sf_fill(words(2:)(2:3), 'XY')
    call check(all(words == ['abcde', 'aXYde', 'aXYde']), 'substrings')
  end subroutine
end program
