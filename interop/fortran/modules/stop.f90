!> Ends the program when a call without `stat` fails.
subroutine stridefill_fortran_stop(text, length) bind(c, name='stridefill_fortran_stop')
  use, intrinsic :: iso_c_binding, only: c_char, c_size_t
  implicit none
  integer(c_size_t), value :: length
  character(kind=c_char), intent(in) :: text(length)
  character(len=length) :: message

  message = transfer(text, message)
  error stop message
end subroutine
