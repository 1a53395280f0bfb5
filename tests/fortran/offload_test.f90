! A Fortran array in a queue's memory, as it is inside `use_device_addr`. The argument is the
! backend. The host never reads or writes `u`, so one source serves a CPU and a GPU.
program offload_test
  use, intrinsic :: iso_c_binding, only: c_f_pointer
  use checks
  use device_memory
  use stridefill
  implicit none

  integer, parameter :: nx = 9, ny = 6
  real(8), pointer :: flat(:), u(:, :, :)
  real(8) :: expected(-1:nx + 2, -1:ny + 2, 3)
  type(sf_array) :: whole

  call open_device()
  call c_f_pointer(memory, flat, [size(expected)])
  u(-1:nx + 2, -1:ny + 2, 1:3) => flat
  whole = sf_view(u, on=queue, stat=stat, errmsg=message)
  if (backend == 'opencl') then
    call refused('describe the cl_mem with sf_opencl_array')
  else
    call fills_reach_sections()
    call ghost_cells_follow_their_rules()
    call a_dummy_argument_is_a_view_too(u(1:nx, 1:ny, 2))
    call a_device_queue_refuses_the_array_without_on()
  end if
  call close_device()
  call finish()

contains

  subroutine compare(name)
    character(len=*), intent(in) :: name
    real(8) :: found(nx + 4, ny + 4, 3)

    call sf_download(found, whole, queue=queue)
    call check(all(found == expected), name)
  end subroutine

  subroutine fills_reach_sections()
    type(sf_array) :: part

    call sf_fill(whole, [1, 2, 3], channel_dim=3, queue=queue)
    expected = spread(spread([1, 2, 3], 1, ny + 4), 1, nx + 4)
    call compare('a value for each variable')
    part = sf_view(u(nx:1:-2, 2:, ::2), on=queue)
    call sf_fill(part, -0.5d0, queue=queue)
    expected(nx:1:-2, 2:, ::2) = -0.5d0
    call compare('a section with steps')
    part = sf_view(u(0, 3, 2), on=queue)
    call sf_fill(part, 7, queue=queue)
    expected(0, 3, 2) = 7
    call compare('one element')
    part = sf_view(u(2, :, 2), on=queue)
    call sf_copy(part, sf_view(u(nx, :, 1), on=queue), negated=.true., queue=queue)
    expected(2, :, 2) = -expected(nx, :, 1)
    call compare('a copy between sections')
  end subroutine

  subroutine ghost_cells_follow_their_rules()
    type(sf_array) :: interior
    type(sf_boundary) :: walls

    call random_number(expected(1:nx, 1:ny, :))
    interior = sf_view(u(1:nx, 1:ny, :), on=queue)
    call sf_upload(interior, expected(1:nx, 1:ny, :), queue=queue)
    walls%low(:2) = [sf_side_periodic(), sf_side_mirror(negating=3)]
    walls%high(:2) = [sf_side_periodic(), sf_side_constant(4d0)]
    call sf_fill_halo(whole, 2, walls, channel_dim=3, queue=queue)
    expected(-1:0, :, :) = expected(nx - 1:nx, :, :)
    expected(nx + 1:, :, :) = expected(1:2, :, :)
    expected(:, -1:0, :) = expected(:, 2:1:-1, :)
    expected(:, -1:0, 3) = -expected(:, -1:0, 3)
    expected(:, ny + 1:, :) = 4
    call compare('ghost cells')
  end subroutine

  subroutine a_dummy_argument_is_a_view_too(field)
    real(8), target :: field(:, :)
    type(sf_batch) :: batch

    call sf_batch_create(batch, queue)
    call sf_batch_fill(batch, sf_view(field(2:, :3), on=queue), 5)
    call sf_batch_run(batch)
    expected(2:nx, 1:3, 2) = 5
    call compare('a batch on a dummy argument')
    call sf_batch_destroy(batch)
  end subroutine

  subroutine a_device_queue_refuses_the_array_without_on()
    if (all(backend /= ['cuda', 'hip ', 'sycl'])) return
    call sf_fill(u, 0, queue=queue, stat=stat, errmsg=message)
    call refused('host memory')
    call sf_fill(whole, 0, stat=stat, errmsg=message)
    call refused('device memory')
    call compare('nothing is written')
  end subroutine
end program
