! A round trip through the memory of a queue's device. The argument is the backend.
program device_test
  use checks
  use device_memory
  use stridefill
  implicit none

  call open_device()
  call a_step_on_the_device_equals_one_on_the_host()
  call a_queue_reaches_only_its_own_memory()
  call close_device()
  call finish()

contains

  !> An array of 4-byte elements in the buffer.
  type(sf_array) function in_buffer(mold, shape, offset)
    class(*), intent(in) :: mold
    integer, intent(in) :: shape(:), offset

    select case (backend)
    case ('opencl')
      in_buffer = sf_opencl_array(memory, mold, shape, offset=offset)
    case ('cuda', 'hip', 'sycl')
      in_buffer = sf_device_array(memory, mold, shape, offset=offset)
    case default
      in_buffer = sf_host_array(memory, mold, shape, offset=offset)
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
    call sf_batch_fill_halo(batch, u, [1, 1], sf_side_mirror(negating=.true.))
    call sf_batch_fill(batch, gathered, 7)
    call sf_batch_run(batch)
    call sf_gather(gathered, u, rows, skipped=count, queue=queue)
    call sf_download(picked, gathered, queue=queue)
    call sf_download(skipped, count, queue=queue)
    call check(all(picked([1, 3], :) == expected([5, 0], :)) .and. all(picked(2, :) == 7) .and. &
               skipped == 1, 'indices count from 1')

    call sf_fill_indexed(u, rows, [1, 2, 3, 4, 5, 6], channel_dim=2, skipping=.true., queue=queue)
    expected([0, 5], :) = spread([1, 2, 3, 4, 5, 6], 1, 2)
    results = 9
    call sf_download(results(:, ::2), u, queue=queue)
    call check(all(results(:, ::2) == expected) .and. all(results(:, 2::2) == 9), 'the whole array')
    call sf_batch_destroy(batch)
  end subroutine

  subroutine a_queue_reaches_only_its_own_memory()
    real :: a(2, 3)
    type(sf_array) :: whole, row

    if (backend == 'opencl') then
      whole = sf_opencl_array(memory, 0.0, [2, 3])
      row = sf_opencl_array(memory, 0.0, [2], strides=[4], offset=1)
    else
      whole = sf_device_array(memory, 0.0, [2, 3])
      row = sf_device_array(memory, 0.0, [2], strides=[4], offset=1)
    end if
    if (any(backend == ['cuda  ', 'hip   ', 'sycl  ', 'opencl'])) then
      call sf_set_identity(whole, queue=queue)
      call sf_fill(row, 5, queue=queue)
      call sf_queue_fence(queue)
      call sf_download(a, whole, queue=queue)
      call sf_fill(a, 7, queue=queue, stat=stat, errmsg=message)
    else
      call sf_set_identity(a, queue=queue)
      call sf_fill(a(2, ::2), 5, queue=queue)
      call sf_fill(whole, 7, queue=queue, stat=stat, errmsg=message)
    end if
    call refused('memory')
    call check(all(a == reshape([1, 5, 0, 1, 0, 5], [2, 3])), 'operations on a queue')
  end subroutine
end program
