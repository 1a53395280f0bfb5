! A round trip through the memory of a queue's device. The argument is the backend.
program device_test
  use, intrinsic :: iso_c_binding
  use checks
  use stridefill
  implicit none

  ! Device memory comes from the C interface's buffers.
  type, bind(c) :: c_array
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: rest(26) = 0
  end type
  interface
    integer(c_int) function stridefill_buffer_create(queue, bytes, buffer) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_size_t), value :: bytes
      type(c_ptr), intent(out) :: buffer
    end function
    integer(c_int) function stridefill_buffer_locate(buffer, array) bind(c)
      import
      type(c_ptr), value :: buffer
      type(c_array), intent(inout) :: array
    end function
    subroutine stridefill_buffer_destroy(buffer) bind(c)
      import
      type(c_ptr), value :: buffer
    end subroutine
  end interface

  character(len=20) :: backend
  type(sf_queue) :: queue
  type(c_ptr) :: buffer
  type(c_array) :: place

  call get_command_argument(1, backend)
  call sf_initialize()
  call sf_queue_create(queue, backend, stat, message)
  if (stat == sf_error_unavailable) then
    print '(a)', trim(message)
    stop 77
  end if
  call check(stridefill_buffer_create(queue%handle, 1024_c_size_t, buffer) == 0, 'buffer')
  place%struct_size = c_sizeof(place)
  call check(stridefill_buffer_locate(buffer, place) == 0, 'its address')
  call a_step_on_the_device_equals_one_on_the_host()
  call stridefill_buffer_destroy(buffer)
  call sf_queue_destroy(queue)
  call sf_finalize()
  call finish()

contains

  !> An array of 4-byte elements in the buffer.
  type(sf_array) function in_buffer(mold, shape, offset)
    type(*), intent(in) :: mold(..)
    integer, intent(in) :: shape(:), offset

    select case (backend)
    case ('opencl')
      in_buffer = sf_opencl_array(place%data, mold, shape, offset=offset)
    case ('cuda', 'hip', 'sycl')
      in_buffer = sf_device_array(place%data, mold, shape, offset=offset)
    case default
      in_buffer = sf_host_array(place%data, mold, shape, offset=offset)
    end select
  end function

  subroutine a_step_on_the_device_equals_one_on_the_host()
    real :: start(8, 4), expected(0:5, 0:5), results(6, 12), picked(3, 6)
    type(sf_array) :: u, interior, rows, gathered, count
    type(sf_batch) :: batch
    integer :: skipped

    call random_number(start)
    expected(1:4, 1:4) = start(::2, :)
    expected([0, 5], 1:4) = -expected([1, 4], 1:4)
    expected(:, [0, 5]) = -expected(:, [1, 4])

    u = in_buffer(0.0, [6, 6], 0)
    interior = sf_section(u, 2, 5)
    rows = in_buffer(0, [3], 64)
    gathered = in_buffer(0.0, [3, 6], 128)
    count = in_buffer(0, [integer ::], 192)
    call sf_upload(interior, start(::2, :), queue=queue)
    call sf_upload(rows, [6, 0, 1], queue=queue)
    call sf_batch_create(batch, queue)
    call sf_batch_fill_halo(batch, u, 1, sf_side_mirror(negating=.true.))
    call sf_batch_fill(batch, gathered, 7)
    call sf_batch_run(batch)
    call sf_gather(gathered, u, rows, skipped=count, queue=queue)
    call sf_download(picked, gathered, queue=queue)
    call sf_download(skipped, count, queue=queue)
    call check(all(picked([1, 3], :) == expected([5, 0], :)) .and. all(picked(2, :) == 7) .and. &
               skipped == 1, 'indices count from 1')

    call sf_fill_indexed(u, rows, [1, 2, 3, 4, 5, 6], queue=queue, channel_dim=2)
    expected([0, 5], :) = spread([1, 2, 3, 4, 5, 6], 1, 2)
    results = 9
    call sf_download(results(:, ::2), u, queue=queue)
    call check(all(results(:, ::2) == expected) .and. all(results(:, 2::2) == 9), 'the whole array')
    call sf_batch_destroy(batch)
  end subroutine
end program
