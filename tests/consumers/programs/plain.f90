! Uses the Fortran module.
program plain
  use stridefill
  implicit none
  integer :: a(4) = 0

  call sf_fill(a(::2), 7)
  if (any(a /= [7, 0, 7, 0])) error stop "the section was not filled"
end program
