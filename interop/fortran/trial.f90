! Fails unless the compiler builds the modules that describe an argument, and they are right.
program trial
  use, intrinsic :: iso_c_binding, only: c_double, c_loc
  use stridefill_arguments, only: absent, argument, describe, integer_type
  use stridefill_typed_arrays, only: sf_describe_array
  implicit none
  real(c_double), allocatable, target :: a(:, :)

  allocate (a(0:6, 5))
  call expect(a, a(0, 1), [7, 5], [8, 56])
  call expect(a(5:1:-2, 2:), a(5, 2), [3, 4], [-16, 56])

contains

  subroutine expect(array, first, extents, byte_strides, nothing)
    real(c_double), pointer, intent(in) :: array(..)
    real(c_double), target :: first
    integer, intent(in) :: extents(2), byte_strides(2)
    class(*), optional :: nothing(..)
    type(argument) :: x

    x = sf_describe_array(array)
    if (x%kind /= 8 .or. x%element_size /= 8 .or. x%is_misplaced /= 0) error stop 'a wrong type'
    if (x%address /= transfer(c_loc(first), x%address)) error stop 'a wrong address'
    if (x%rank /= 2 .or. any(x%extents(:2) /= extents)) error stop 'a wrong shape'
    if (any(x%byte_strides(:2) /= byte_strides)) error stop 'wrong strides'
    x = describe(extents)
    if (x%category /= integer_type .or. x%kind /= kind(extents)) error stop 'a wrong dynamic type'
    x = describe(nothing)
    if (x%category /= absent) error stop 'an absent argument is taken to be present'
  end subroutine
end program
