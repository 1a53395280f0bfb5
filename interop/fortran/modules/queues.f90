!> Queues, and the start and end of Kokkos. They are the C interface's.
module stridefill_queues
  use, intrinsic :: iso_c_binding, only: c_char, c_int, c_null_char, c_null_ptr, c_ptr
  use stridefill_outcome, only: report_c
  use stridefill_types, only: sf_queue
  implicit none
  private

  public :: sf_initialize, sf_finalize
  public :: sf_queue_create, sf_queue_from_stream, sf_queue_from_opencl
  public :: sf_queue_fence, sf_queue_destroy

  interface
    integer(c_int) function stridefill_initialize() bind(c)
      import
    end function

    integer(c_int) function stridefill_finalize() bind(c)
      import
    end function

    integer(c_int) function stridefill_queue_create(backend, queue) bind(c)
      import
      character(kind=c_char), intent(in), optional :: backend(*)
      type(c_ptr), intent(out) :: queue
    end function

    integer(c_int) function stridefill_queue_from_stream(stream, queue) bind(c)
      import
      type(c_ptr), value :: stream
      type(c_ptr), intent(out) :: queue
    end function

    integer(c_int) function stridefill_queue_from_opencl(command_queue, queue) bind(c)
      import
      type(c_ptr), value :: command_queue
      type(c_ptr), intent(out) :: queue
    end function

    integer(c_int) function stridefill_queue_fence(queue) bind(c)
      import
      type(c_ptr), value :: queue
    end function

    subroutine stridefill_queue_destroy(queue) bind(c)
      import
      type(c_ptr), value :: queue
    end subroutine
  end interface

contains

  !> Starts Kokkos, if the build has it and nobody has. Only its queues need this.
  subroutine sf_initialize(stat, errmsg)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report_c(stridefill_initialize(), stat, errmsg)
  end subroutine

  !> Undoes one `sf_initialize`.
  subroutine sf_finalize(stat, errmsg)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report_c(stridefill_finalize(), stat, errmsg)
  end subroutine

  !> A queue on the backend named, such as 'cuda', 'opencl' or 'host', or on the default one.
  subroutine sf_queue_create(queue, backend, stat, errmsg)
    type(sf_queue), intent(out) :: queue
    character(len=*), intent(in), optional :: backend
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    if (present(backend)) then
      call report_c(stridefill_queue_create(trim(backend)//c_null_char, queue%handle), stat, errmsg)
    else
      call report_c(stridefill_queue_create(queue=queue%handle), stat, errmsg)
    end if
  end subroutine

  !> A queue on your `cudaStream_t` or `hipStream_t`, which must outlive it.
  subroutine sf_queue_from_stream(queue, stream, stat, errmsg)
    type(sf_queue), intent(out) :: queue
    type(c_ptr), intent(in) :: stream
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report_c(stridefill_queue_from_stream(stream, queue%handle), stat, errmsg)
  end subroutine

  !> A queue on your `cl_command_queue`, which it retains.
  subroutine sf_queue_from_opencl(queue, command_queue, stat, errmsg)
    type(sf_queue), intent(out) :: queue
    type(c_ptr), intent(in) :: command_queue
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report_c(stridefill_queue_from_opencl(command_queue, queue%handle), stat, errmsg)
  end subroutine

  !> Waits for all the work on the queue.
  subroutine sf_queue_fence(queue, stat, errmsg)
    type(sf_queue), intent(in) :: queue
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call report_c(stridefill_queue_fence(queue%handle), stat, errmsg)
  end subroutine

  !> Releases the queue, and leaves its handle null.
  subroutine sf_queue_destroy(queue)
    type(sf_queue), intent(inout) :: queue

    call stridefill_queue_destroy(queue%handle)
    queue%handle = c_null_ptr
  end subroutine
end module
