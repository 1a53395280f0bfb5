!> The rules for ghost cells. The examples show the two low ghosts of the interior `a b c d`.
!>
!> `negating` makes a rule change the sign of what it copies. It is `.true.` for the whole array, or
!> names channels, counted from 1: one, or a list. `outward` takes the same, and makes a ghost +0
!> where it would point into the domain. `plus` is added to what a rule copies.
!>
!> A value is a scalar, a list with an entry for each channel, or an `sf_array`. That is read at each
!> call, and broadcasts over the side's ghosts.
module stridefill_sides
  use, intrinsic :: iso_c_binding, only: c_int, c_loc, c_ptr
  use stridefill_arguments, only: argument, describe_into
  use stridefill_outcome, only: report
  use stridefill_types, only: sf_side
  implicit none
  private

  public :: sf_side_skip, sf_side_constant, sf_side_nearest
  public :: sf_side_mirror, sf_side_reflect, sf_side_periodic, sf_side_dirichlet, sf_side_neumann

  ! As `Rule` in binding/sides.cpp.
  integer(c_int), parameter :: rule_constant = 1, rule_nearest = 2, rule_mirror = 3, &
    rule_reflect = 4, rule_periodic = 5, rule_dirichlet = 6, rule_neumann = 7

  interface
    integer(c_int) function stridefill_fortran_side(side, rule, v, h, negating, outward) bind(c)
      import
      type(c_ptr), value :: side
      integer(c_int), value :: rule
      type(argument), intent(in) :: v, h, negating, outward
    end function
  end interface

contains

  subroutine make_side(side, rule, value, h, negating, outward, stat, errmsg)
    type(sf_side), intent(inout), target :: side
    integer(c_int), intent(in) :: rule
    class(*), intent(in), optional, target :: value(..), h(..), negating(..), outward(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(argument) :: given(4)

    call describe_into(given(1), value)
    call describe_into(given(2), h)
    call describe_into(given(3), negating)
    call describe_into(given(4), outward)
    call report(stridefill_fortran_side(c_loc(side), rule, given(1), given(2), given(3), given(4)), &
                stat, errmsg)
  end subroutine

  !> Leaves the ghosts as they are.
  type(sf_side) function sf_side_skip() result(side)
    type(sf_side) :: unassigned

    side = unassigned
  end function

  !> Writes `value`.
  type(sf_side) function sf_side_constant(value, stat, errmsg) result(side)
    class(*), intent(in) :: value(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call make_side(side, rule_constant, value, stat=stat, errmsg=errmsg)
  end function

  !> Repeats the nearest interior cell: `a a`.
  type(sf_side) function sf_side_nearest(negating, stat, errmsg, plus, outward) result(side)
    class(*), intent(in), optional :: negating(..), plus(..), outward(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call make_side(side, rule_nearest, plus, negating=negating, outward=outward, stat=stat, &
                   errmsg=errmsg)
  end function

  !> Mirrors the interior at the boundary: `b a`, or `c b` on nodes.
  type(sf_side) function sf_side_mirror(negating, stat, errmsg, plus, outward) result(side)
    class(*), intent(in), optional :: negating(..), plus(..), outward(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call make_side(side, rule_mirror, plus, negating=negating, outward=outward, stat=stat, &
                   errmsg=errmsg)
  end function

  !> Mirrors the interior at its last cell: `c b`.
  type(sf_side) function sf_side_reflect(negating, stat, errmsg, plus, outward) result(side)
    class(*), intent(in), optional :: negating(..), plus(..), outward(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call make_side(side, rule_reflect, plus, negating=negating, outward=outward, stat=stat, &
                   errmsg=errmsg)
  end function

  !> Copies from the interior's other end: `c d`, or `b c` on nodes.
  type(sf_side) function sf_side_periodic(negating, stat, errmsg, outward) result(side)
    class(*), intent(in), optional :: negating(..), outward(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call make_side(side, rule_periodic, negating=negating, outward=outward, stat=stat, &
                   errmsg=errmsg)
  end function

  !> Gives the wall this value: `2 * value - x`, where `x` is the mirror's ghost.
  type(sf_side) function sf_side_dirichlet(value, outward, stat, errmsg) result(side)
    class(*), intent(in) :: value(..)
    class(*), intent(in), optional :: outward(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call make_side(side, rule_dirichlet, value, outward=outward, stat=stat, errmsg=errmsg)
  end function

  !> Gives the wall this slope out of the domain, on cells of size `h` (1).
  type(sf_side) function sf_side_neumann(slope, h, outward, stat, errmsg) result(side)
    class(*), intent(in) :: slope(..)
    class(*), intent(in), optional :: h(..), outward(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call make_side(side, rule_neumann, slope, h, outward=outward, stat=stat, errmsg=errmsg)
  end function
end module
