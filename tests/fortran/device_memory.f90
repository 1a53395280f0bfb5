!> A queue on the backend that the program's first argument names, and memory on its device.
module device_memory
  use, intrinsic :: iso_c_binding
  use checks
  use stridefill
  implicit none
  private

  public :: open_device, close_device, backend, queue, memory

  character(len=20) :: backend
  type(sf_queue) :: queue
  type(c_ptr) :: memory  !< The address of 64 KiB, or their `cl_mem`.
  type(c_ptr) :: buffer

  interface
    type(c_ptr) function stridefill_test_allocate(queue, bytes, buffer) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_size_t), value :: bytes
      type(c_ptr), intent(out) :: buffer
    end function

    subroutine stridefill_buffer_destroy(buffer) bind(c)
      import
      type(c_ptr), value :: buffer
    end subroutine
  end interface

contains

  !> Ends the program as skipped if the backend has no device.
  subroutine open_device()
    call get_command_argument(1, backend)
    call sf_initialize()
    call sf_queue_create(queue, backend, stat, message)
    if (stat == sf_error_unavailable) then
      print '(a)', trim(message)
      stop 77
    end if
    memory = stridefill_test_allocate(queue%handle, 65536_c_size_t, buffer)
    if (.not. c_associated(memory)) error stop 'no memory on the device'
  end subroutine

  subroutine close_device()
    call stridefill_buffer_destroy(buffer)
    call sf_queue_destroy(queue)
    call check(.not. c_associated(queue%handle), 'a destroyed queue is null')
    call sf_finalize()
  end subroutine
end module
