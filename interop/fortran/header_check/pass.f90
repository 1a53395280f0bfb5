! Passes an array to read.c, which looks at it through ISO_Fortran_binding.h.
program pass
  use, intrinsic :: iso_c_binding, only: c_double, c_int
  implicit none
  interface
    integer(c_int) function reads_well(a) bind(c)
      import
      type(*), intent(in) :: a(..)
    end function
  end interface
  real(c_double) :: a(3, 5) = 0

  if (reads_well(a) == 0) error stop 1
end program
