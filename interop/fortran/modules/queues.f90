!> Queues, and the start and end of Kokkos.
module stridefill_queues
  use, intrinsic :: iso_c_binding, only: c_ptr
  use stridefill_types, only: sf_queue
  implicit none
  private

  public :: sf_initialize, sf_finalize
  public :: sf_queue_create, sf_queue_from_stream, sf_queue_from_opencl
  public :: sf_queue_fence, sf_queue_destroy

  interface
    !> Starts Kokkos, if the build has it and nobody has. Only its queues need this.
    subroutine sf_initialize(stat, errmsg) bind(c, name='stridefill_fortran_initialize')
      import
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    !> Undoes one `sf_initialize`.
    subroutine sf_finalize(stat, errmsg) bind(c, name='stridefill_fortran_finalize')
      import
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    !> A queue on the backend named, such as 'cuda', 'opencl' or 'host', or on the default one.
    subroutine sf_queue_create(queue, backend, stat, errmsg) &
        bind(c, name='stridefill_fortran_queue_create')
      import
      type(sf_queue), intent(out) :: queue
      type(*), intent(in), optional :: backend(..)
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    !> A queue on your `cudaStream_t` or `hipStream_t`, which must outlive it.
    subroutine sf_queue_from_stream(queue, stream, stat, errmsg) &
        bind(c, name='stridefill_fortran_queue_from_stream')
      import
      type(sf_queue), intent(out) :: queue
      type(c_ptr), value :: stream
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    !> A queue on your `cl_command_queue`, which it retains.
    subroutine sf_queue_from_opencl(queue, command_queue, stat, errmsg) &
        bind(c, name='stridefill_fortran_queue_from_opencl')
      import
      type(sf_queue), intent(out) :: queue
      type(c_ptr), value :: command_queue
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    !> Waits for all the work on the queue.
    subroutine sf_queue_fence(queue, stat, errmsg) bind(c, name='stridefill_fortran_queue_fence')
      import
      type(sf_queue), intent(in) :: queue
      type(*), intent(inout), optional :: stat(..), errmsg(..)
    end subroutine

    !> Releases the queue, and leaves its handle null.
    subroutine sf_queue_destroy(queue) bind(c, name='stridefill_fortran_queue_destroy')
      import
      type(sf_queue), intent(inout) :: queue
    end subroutine
  end interface
end module
