!> Makes an `sf_array` from an address, or from another one. Nothing is copied or allocated.
module stridefill_arrays
  use, intrinsic :: iso_c_binding, only: c_int, c_loc, c_ptr
  use stridefill_arguments, only: argument, describe
  use stridefill_outcome, only: report
  use stridefill_types, only: sf_array
  implicit none
  private

  public :: sf_device_array, sf_opencl_array, sf_host_array
  public :: sf_section, sf_reshape, sf_diagonal

  ! As `STRIDEFILL_MEMORY_HOST` and its like in the C interface.
  integer(c_int), parameter :: memory_host = 0, memory_device = 1, memory_opencl = 3

  interface
    integer(c_int) function stridefill_fortran_array_at(array, memory, address, mold, shape, &
                                                        strides, offset) bind(c)
      import
      type(c_ptr), value :: array, address
      integer(c_int), value :: memory
      type(argument), intent(in) :: mold, shape, strides, offset
    end function

    integer(c_int) function stridefill_fortran_section(array, a, lower, upper, step) bind(c)
      import
      type(c_ptr), value :: array
      type(argument), intent(in) :: a, lower, upper, step
    end function

    integer(c_int) function stridefill_fortran_reshape(array, a, shape) bind(c)
      import
      type(c_ptr), value :: array
      type(argument), intent(in) :: a, shape
    end function

    integer(c_int) function stridefill_fortran_diagonal(array, a, offset, dims) bind(c)
      import
      type(c_ptr), value :: array
      type(argument), intent(in) :: a, offset, dims
    end function
  end interface

contains

  !> `errmsg` is `class(*)` since gfortran 12 passes `c_loc(strings)` with a hidden length, which
  !> a `character(len=*)` argument would take for its own.
  subroutine make_array(array, memory, address, mold, shape, strides, offset, stat, errmsg)
    type(sf_array), intent(inout), target :: array
    integer(c_int), intent(in) :: memory
    type(c_ptr), intent(in) :: address
    class(*), intent(in), target :: mold(..), shape(..)
    class(*), intent(in), optional, target :: strides(..), offset(..)
    class(*), intent(inout), optional :: stat, errmsg
    integer(c_int) :: status

    status = stridefill_fortran_array_at(c_loc(array), memory, address, describe(mold), &
                                         describe(shape), describe(strides), describe(offset))
    if (.not. present(errmsg)) then
      call report(status, stat)
      return
    end if
    select type (errmsg)
    type is (character(len=*))
      call report(status, stat, errmsg)
    class default
      error stop 'stridefill: errmsg must be a character string'
    end select
  end subroutine

  !> An array of `mold`'s type at a device pointer. It is dense and column-major unless `strides`
  !> are given. They and `offset`, which leads to its first element, count elements.
  function sf_device_array(pointer, mold, shape, strides, offset, stat, errmsg) result(array)
    type(c_ptr), value :: pointer
    class(*), intent(in) :: mold(..), shape(..)
    class(*), intent(in), optional :: strides(..), offset(..)
    class(*), intent(inout), optional :: stat, errmsg
    type(sf_array) :: array

    call make_array(array, memory_device, pointer, mold, shape, strides, offset, stat, errmsg)
  end function

  !> The same in a `cl_mem`.
  function sf_opencl_array(buffer, mold, shape, strides, offset, stat, errmsg) result(array)
    type(c_ptr), value :: buffer
    class(*), intent(in) :: mold(..), shape(..)
    class(*), intent(in), optional :: strides(..), offset(..)
    class(*), intent(inout), optional :: stat, errmsg
    type(sf_array) :: array

    call make_array(array, memory_opencl, buffer, mold, shape, strides, offset, stat, errmsg)
  end function

  !> The same in host memory.
  function sf_host_array(pointer, mold, shape, strides, offset, stat, errmsg) result(array)
    type(c_ptr), value :: pointer
    class(*), intent(in) :: mold(..), shape(..)
    class(*), intent(in), optional :: strides(..), offset(..)
    class(*), intent(inout), optional :: stat, errmsg
    type(sf_array) :: array

    call make_array(array, memory_host, pointer, mold, shape, strides, offset, stat, errmsg)
  end function

  !> `a(lower(1):upper(1):step(1), ...)`, with indices counted from 1. Each list has an entry for
  !> each dimension, or is one integer for all. As in a triplet, they default to 1, the extent and
  !> 1.
  function sf_section(a, lower, upper, step, stat, errmsg) result(array)
    type(sf_array), intent(in), target :: a
    class(*), intent(in), optional, target :: lower(..), upper(..), step(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(sf_array), target :: array

    call report(stridefill_fortran_section(c_loc(array), describe(a), describe(lower), &
                describe(upper), describe(step)), stat, errmsg)
  end function

  !> The elements of `a` in another shape, in the order of the intrinsic `reshape`. It is refused if
  !> no strides describe the result, as when a section with gaps is made flat.
  function sf_reshape(a, shape, stat, errmsg) result(array)
    type(sf_array), intent(in), target :: a
    class(*), intent(in), target :: shape(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(sf_array), target :: array

    call report(stridefill_fortran_reshape(c_loc(array), describe(a), describe(shape)), stat, &
                errmsg)
  end function

  !> The elements `a(i, i + offset, ...)`, or those of the two dimensions `dims`. The diagonal is
  !> the result's first dimension, and the other dimensions of `a` follow.
  function sf_diagonal(a, offset, dims, stat, errmsg) result(array)
    type(sf_array), intent(in), target :: a
    class(*), intent(in), optional, target :: offset(..), dims(..)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(sf_array), target :: array

    call report(stridefill_fortran_diagonal(c_loc(array), describe(a), describe(offset), &
                describe(dims)), stat, errmsg)
  end function
end module
