!> The rules for ghost cells. The examples show the two low ghosts of the interior `a b c d`.
!>
!> `negating` makes a rule change the sign of what it copies. It is `.true.` for the whole array, or
!> names channels, counted from 1: one, or a list.
module stridefill_sides
  use, intrinsic :: iso_c_binding, only: c_int, c_loc, c_ptr
  use stridefill_arguments, only: argument, describe
  use stridefill_outcome, only: report
  use stridefill_types, only: sf_side
  implicit none
  private

  public :: sf_side_skip, sf_side_constant, sf_side_nearest
  public :: sf_side_mirror, sf_side_reflect, sf_side_periodic

  ! As `Rule` in binding/sides.cpp.
  integer(c_int), parameter :: rule_constant = 1, rule_nearest = 2, rule_mirror = 3, &
    rule_reflect = 4, rule_periodic = 5

  interface
    integer(c_int) function stridefill_fortran_side(side, rule, given) bind(c)
      import
      type(c_ptr), value :: side
      integer(c_int), value :: rule
      type(argument), intent(in) :: given
    end function
  end interface

contains

  subroutine make_side(side, rule, given, stat, errmsg)
    type(sf_side), intent(inout), target :: side
    integer(c_int), intent(in) :: rule
    class(*), intent(in), optional, target :: given(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report(stridefill_fortran_side(c_loc(side), rule, describe(given)), stat, errmsg)
  end subroutine

  !> Leaves the ghosts as they are.
  type(sf_side) function sf_side_skip() result(side)
    type(sf_side) :: unassigned

    side = unassigned
  end function

  !> Writes `value`, which is a scalar or has an entry for each channel.
  type(sf_side) function sf_side_constant(value, stat, errmsg) result(side)
    class(*), intent(in) :: value(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call make_side(side, rule_constant, value, stat, errmsg)
  end function

  !> Repeats the nearest interior cell: `a a`.
  type(sf_side) function sf_side_nearest(negating, stat, errmsg) result(side)
    class(*), intent(in), optional :: negating(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call make_side(side, rule_nearest, negating, stat, errmsg)
  end function

  !> Mirrors the interior at the boundary: `b a`, or `c b` on nodes.
  type(sf_side) function sf_side_mirror(negating, stat, errmsg) result(side)
    class(*), intent(in), optional :: negating(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call make_side(side, rule_mirror, negating, stat, errmsg)
  end function

  !> Mirrors the interior at its last cell: `c b`.
  type(sf_side) function sf_side_reflect(negating, stat, errmsg) result(side)
    class(*), intent(in), optional :: negating(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call make_side(side, rule_reflect, negating, stat, errmsg)
  end function

  !> Copies from the interior's other end: `c d`, or `b c` on nodes.
  type(sf_side) function sf_side_periodic(negating, stat, errmsg) result(side)
    class(*), intent(in), optional :: negating(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call make_side(side, rule_periodic, negating, stat, errmsg)
  end function
end module
