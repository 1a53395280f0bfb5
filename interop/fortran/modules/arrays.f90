!> Makes an `sf_array` from an address, or from another one. Nothing is copied or allocated.
module stridefill_arrays
  use, intrinsic :: iso_c_binding, only: c_int, c_ptr
  use stridefill_types, only: sf_array
  implicit none
  private

  public :: sf_device_array, sf_opencl_array, sf_host_array
  public :: sf_section, sf_reshape, sf_diagonal

  ! As `STRIDEFILL_MEMORY_HOST` and its like in the C interface.
  integer(c_int), parameter :: memory_host = 0, memory_device = 1, memory_opencl = 3

  interface
    subroutine make_array(array, memory, address, mold, shape, strides, offset, stat, errmsg) &
        bind(c, name='stridefill_fortran_array_at')
      import
      type(sf_array), intent(out) :: array
      integer(c_int), value :: memory
      type(c_ptr), value :: address
      type(*), intent(in) :: mold(..), shape(..)
      type(*), intent(in), optional :: strides(..), offset(..)
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    subroutine make_section(array, a, lower, upper, step, stat, errmsg) &
        bind(c, name='stridefill_fortran_section')
      import
      type(sf_array), intent(out) :: array
      type(sf_array), intent(in) :: a
      type(*), intent(in), optional :: lower(..), upper(..), step(..)
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    subroutine make_reshaped(array, a, shape, stat, errmsg) &
        bind(c, name='stridefill_fortran_reshape')
      import
      type(sf_array), intent(out) :: array
      type(sf_array), intent(in) :: a
      type(*), intent(in) :: shape(..)
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    subroutine make_diagonal(array, a, offset, dims, stat, errmsg) &
        bind(c, name='stridefill_fortran_diagonal')
      import
      type(sf_array), intent(out) :: array
      type(sf_array), intent(in) :: a
      type(*), intent(in), optional :: offset(..), dims(..)
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine
  end interface

contains

  !> An array of `mold`'s type at a device pointer. It is dense and column-major unless `strides`
  !> are given. They and `offset`, which leads to its first element, count elements.
  function sf_device_array(pointer, mold, shape, strides, offset, stat, errmsg) result(array)
    type(c_ptr), value :: pointer
    type(*), intent(in) :: mold(..), shape(..)
    type(*), intent(in), optional :: strides(..), offset(..)
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg
    type(sf_array) :: array

    call make_array(array, memory_device, pointer, mold, shape, strides, offset, stat, errmsg)
  end function

  !> The same in a `cl_mem`.
  function sf_opencl_array(buffer, mold, shape, strides, offset, stat, errmsg) result(array)
    type(c_ptr), value :: buffer
    type(*), intent(in) :: mold(..), shape(..)
    type(*), intent(in), optional :: strides(..), offset(..)
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg
    type(sf_array) :: array

    call make_array(array, memory_opencl, buffer, mold, shape, strides, offset, stat, errmsg)
  end function

  !> The same in host memory.
  function sf_host_array(pointer, mold, shape, strides, offset, stat, errmsg) result(array)
    type(c_ptr), value :: pointer
    type(*), intent(in) :: mold(..), shape(..)
    type(*), intent(in), optional :: strides(..), offset(..)
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg
    type(sf_array) :: array

    call make_array(array, memory_host, pointer, mold, shape, strides, offset, stat, errmsg)
  end function

  !> `a(lower(1):upper(1):step(1), ...)`, with indices counted from 1. Each list has an entry for
  !> each dimension, or is one integer for all. As in a triplet, they default to 1, the extent and
  !> 1.
  function sf_section(a, lower, upper, step, stat, errmsg) result(array)
    type(sf_array), intent(in) :: a
    type(*), intent(in), optional :: lower(..), upper(..), step(..)
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg
    type(sf_array) :: array

    call make_section(array, a, lower, upper, step, stat, errmsg)
  end function

  !> The elements of `a` in another shape, in the order of the intrinsic `reshape`. It is refused if
  !> no strides describe the result, as when a section with gaps is made flat.
  function sf_reshape(a, shape, stat, errmsg) result(array)
    type(sf_array), intent(in) :: a
    type(*), intent(in) :: shape(..)
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg
    type(sf_array) :: array

    call make_reshaped(array, a, shape, stat, errmsg)
  end function

  !> The elements `a(i, i + offset, ...)`, or those of the two dimensions `dims`. The diagonal is
  !> the result's first dimension, and the other dimensions of `a` follow.
  function sf_diagonal(a, offset, dims, stat, errmsg) result(array)
    type(sf_array), intent(in) :: a
    type(*), intent(in), optional :: offset(..), dims(..)
    type(*), intent(inout), optional :: stat(..)
    character(len=*), intent(inout), optional :: errmsg
    type(sf_array) :: array

    call make_diagonal(array, a, offset, dims, stat, errmsg)
  end function
end module
