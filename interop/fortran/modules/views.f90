!> Makes an `sf_array` from a Fortran array. gfortran takes gfortran/views.f90.in instead.
module stridefill_views
  use stridefill_types, only: sf_array
  implicit none
  private

  public :: sf_view

  interface
    subroutine make_view(array, a, stat, errmsg) bind(c, name='stridefill_fortran_view')
      import
      type(sf_array), intent(out) :: array
      type(*), target, optional :: a(..)
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine
  end interface

contains

  !> Describes an array or a section where it lies, for as long as it stays there. The argument is a
  !> pointer so that nothing compiles but a pointer or a `target`, which no compiler copies.
  function sf_view(a, stat, errmsg) result(array)
    class(*), pointer, intent(in) :: a(..)
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg
    type(sf_array) :: array

    if (associated(a)) then
      call make_view(array, a, stat, errmsg)
    else
      call make_view(array, stat=stat, errmsg=errmsg)
    end if
  end function
end module
