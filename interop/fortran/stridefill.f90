!> The Fortran interface.
!>
!> An array is a Fortran array or section of any intrinsic type and rank up to 8, written in place,
!> or an `sf_array` over device memory. Without `queue` a call runs on the calling thread. A call on
!> a Fortran array has finished when it returns; one on `sf_array`s alone is ordered on its queue.
!>
!> `stat` and `errmsg` work as in `allocate`: a wrong call writes nothing and sets them, or stops
!> the program with the message if `stat` is absent.
module stridefill
  use, intrinsic :: iso_c_binding, only: c_char, c_int, c_int64_t, c_null_ptr, c_ptr
  implicit none
  private

  public :: sf_fill, sf_masked_fill, sf_masked_copy, sf_set_identity, sf_fill_halo
  public :: sf_device_array, sf_opencl_array
  public :: sf_initialize, sf_finalize
  public :: sf_queue_create, sf_queue_from_stream, sf_queue_from_opencl
  public :: sf_queue_fence, sf_queue_destroy

  !> The values of `stat`, which are the statuses of the C interface.
  integer(c_int), parameter, public :: sf_success = 0, sf_error_invalid_argument = 1, &
    sf_error_unavailable = 2, sf_error_out_of_memory = 3, sf_error_device = 4

  integer(c_int), parameter, public :: sf_unselected_keep = 0, sf_unselected_zero = 1
  integer(c_int), parameter, public :: sf_part_full = 0, sf_part_upper = 1, sf_part_lower = 2

  !> `handle` is a `stridefill_queue*`, so C and Fortran can share a queue.
  type, bind(c), public :: sf_queue
    type(c_ptr) :: handle = c_null_ptr
  end type

  !> Describes an array in device memory. It owns nothing.
  type, bind(c), public :: sf_array
    private
    integer(c_int64_t) :: words(48) = 0
  end type

  interface
    !> `a = value`.
    subroutine sf_fill(a, value, queue, stat, errmsg) bind(c, name='stridefill_fortran_fill')
      import
      type(*), intent(inout) :: a(..)
      type(*), intent(in) :: value(..)
      type(sf_queue), intent(in), optional :: queue
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine

    !> `where (mask) a = value`, or `where (.not. mask)` if `inverted` is true. The mask is logical
    !> or integer, and its extents of 1 broadcast. If it has fewer dimensions than `a`, `along`
    !> names the dimension of `a` for each.
    subroutine sf_masked_fill(a, mask, value, inverted, along, queue, stat, errmsg) &
        bind(c, name='stridefill_fortran_masked_fill')
      import
      type(*), intent(inout) :: a(..)
      type(*), intent(in) :: mask(..), value(..)
      type(*), intent(in), optional :: inverted(..), along(..)
      type(sf_queue), intent(in), optional :: queue
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine

    !> `where (mask) a = src`; with `sf_unselected_zero`, also `elsewhere a = 0`.
    subroutine sf_masked_copy(a, mask, src, unselected, inverted, along, queue, stat, errmsg) &
        bind(c, name='stridefill_fortran_masked_copy')
      import
      type(*), intent(inout) :: a(..)
      type(*), intent(in) :: mask(..), src(..)
      integer(c_int), intent(in), optional :: unselected
      type(*), intent(in), optional :: inverted(..), along(..)
      type(sf_queue), intent(in), optional :: queue
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine

    !> Writes `diagonal` (1) at `a(i, i + offset, ...)` and `off_diagonal` (0) elsewhere, or only on
    !> the side that `part` names. Further dimensions are a batch.
    subroutine sf_set_identity(a, diagonal, off_diagonal, offset, part, queue, stat, errmsg) &
        bind(c, name='stridefill_fortran_set_identity')
      import
      type(*), intent(inout) :: a(..)
      type(*), intent(in), optional :: diagonal(..), off_diagonal(..), offset(..)
      integer(c_int), intent(in), optional :: part
      type(sf_queue), intent(in), optional :: queue
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine

    !> Fills the first and last `widths(d)` indices of each dimension `d`, or the first `widths(d)`
    !> and the last `high(d)`. A scalar width serves every dimension.
    subroutine sf_fill_halo(a, widths, value, high, queue, stat, errmsg) &
        bind(c, name='stridefill_fortran_fill_halo')
      import
      type(*), intent(inout) :: a(..)
      type(*), intent(in) :: widths(..), value(..)
      type(*), intent(in), optional :: high(..)
      type(sf_queue), intent(in), optional :: queue
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine

    !> An array of `mold`'s type at a CUDA or HIP device pointer. It is dense and column-major
    !> unless `strides` are given. They and `offset`, which leads to its first element, count
    !> elements.
    type(sf_array) function sf_device_array(pointer, mold, shape, strides, offset, stat, errmsg) &
        bind(c, name='stridefill_fortran_device_array')
      import
      type(c_ptr), value :: pointer
      type(*), intent(in) :: mold(..), shape(..)
      type(*), intent(in), optional :: strides(..), offset(..)
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end function

    !> The same in a `cl_mem`.
    type(sf_array) function sf_opencl_array(buffer, mold, shape, strides, offset, stat, errmsg) &
        bind(c, name='stridefill_fortran_opencl_array')
      import
      type(c_ptr), value :: buffer
      type(*), intent(in) :: mold(..), shape(..)
      type(*), intent(in), optional :: strides(..), offset(..)
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end function

    !> Starts Kokkos, if the build has it and nobody has. Only its queues need this.
    subroutine sf_initialize(stat, errmsg) bind(c, name='stridefill_fortran_initialize')
      import
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine

    !> Undoes one `sf_initialize`.
    subroutine sf_finalize(stat, errmsg) bind(c, name='stridefill_fortran_finalize')
      import
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine

    !> A queue on 'cuda', 'hip', 'opencl', 'openmp', 'serial' or 'host', or on the default backend.
    subroutine sf_queue_create(queue, backend, stat, errmsg) &
        bind(c, name='stridefill_fortran_queue_create')
      import
      type(sf_queue), intent(out) :: queue
      character(kind=c_char, len=*), intent(in), optional :: backend
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine

    !> A queue on your `cudaStream_t` or `hipStream_t`, which must outlive it.
    subroutine sf_queue_from_stream(queue, stream, stat, errmsg) &
        bind(c, name='stridefill_fortran_queue_from_stream')
      import
      type(sf_queue), intent(out) :: queue
      type(c_ptr), value :: stream
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine

    !> A queue on your `cl_command_queue`, which it retains.
    subroutine sf_queue_from_opencl(queue, command_queue, stat, errmsg) &
        bind(c, name='stridefill_fortran_queue_from_opencl')
      import
      type(sf_queue), intent(out) :: queue
      type(c_ptr), value :: command_queue
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine

    !> Waits for all the work on the queue.
    subroutine sf_queue_fence(queue, stat, errmsg) bind(c, name='stridefill_fortran_queue_fence')
      import
      type(sf_queue), intent(in) :: queue
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine

    !> Releases the queue, and leaves its handle null.
    subroutine sf_queue_destroy(queue) bind(c, name='stridefill_fortran_queue_destroy')
      import
      type(sf_queue), intent(inout) :: queue
    end subroutine
  end interface
end module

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
