! Ghost cells, beside the loops that a Fortran code has for them.
program halo_test
  use checks
  use stridefill
  implicit none

  call each_rule_gives_its_ghosts()
  call walls_equal_the_sweep()
  call corners_can_be_left_alone()
  call one_width_needs_channel_dim()
  call any_channel_can_be_negated()
  call finish()

contains

  subroutine expect_ghosts(side, on_nodes, expected, name)
    type(sf_side), intent(in) :: side
    logical, intent(in) :: on_nodes
    integer, intent(in) :: expected(8)
    character(len=*), intent(in) :: name
    type(sf_boundary) :: boundary
    real :: u(-1:6)

    boundary%low(1) = side
    boundary%high(1) = side
    boundary%on_nodes(1) = on_nodes
    u = [0, 0, 1, 2, 3, 4, 0, 0]
    call sf_fill_halo(u, 2, boundary)
    call check(all(u == expected), name)
    if (on_nodes) return
    u = [0, 0, 1, 2, 3, 4, 0, 0]
    call sf_fill_halo(u, 2, side)
    call check(all(u == expected), name//' for all sides')
  end subroutine

  subroutine each_rule_gives_its_ghosts()
    call expect_ghosts(sf_side_skip(), .false., [0, 0, 1, 2, 3, 4, 0, 0], 'skip')
    call expect_ghosts(sf_side_constant(9), .false., [9, 9, 1, 2, 3, 4, 9, 9], 'constant')
    call expect_ghosts(sf_side_nearest(), .false., [1, 1, 1, 2, 3, 4, 4, 4], 'nearest')
    call expect_ghosts(sf_side_mirror(), .false., [2, 1, 1, 2, 3, 4, 4, 3], 'mirror')
    call expect_ghosts(sf_side_mirror(), .true., [3, 2, 1, 2, 3, 4, 3, 2], 'mirror on nodes')
    call expect_ghosts(sf_side_reflect(.false.), .false., [3, 2, 1, 2, 3, 4, 3, 2], 'reflect')
    call expect_ghosts(sf_side_reflect(.true.), .false., [-3, -2, 1, 2, 3, 4, -3, -2], 'negating')
    call expect_ghosts(sf_side_periodic(), .false., [3, 4, 1, 2, 3, 4, 1, 2], 'periodic')
    call expect_ghosts(sf_side_periodic(), .true., [2, 3, 1, 2, 3, 4, 2, 3], 'periodic on nodes')
  end subroutine

  subroutine walls_equal_the_sweep()
    integer, parameter :: nx = 5, nz = 4
    real(8), target :: u(-1:nx + 2, -1:nz + 1, 3), batched(-1:nx + 2, -1:nz + 1, 3)
    real(8) :: swept(-1:nx + 2, -1:nz + 1, 3), turned(3, -1:nx + 2, -1:nz + 1)
    type(sf_boundary) :: walls
    type(sf_batch) :: batch
    integer :: v

    call random_number(u)
    swept = u
    batched = u
    do v = 1, 3
      turned(v, :, :) = u(:, :, v)
    end do
    swept(-1:0, :, :) = swept(nx - 1:nx, :, :)
    swept(nx + 1:, :, :) = swept(1:2, :, :)
    swept(:, -1:0, :) = swept(:, 2:1:-1, :)
    swept(:, -1:0, 2) = -swept(:, -1:0, 2)
    swept(:, nz + 1, :) = spread([7, 8, 9], 1, nx + 4)

    walls%low(:2) = [sf_side_periodic(), sf_side_mirror(negating=2)]
    walls%high(:2) = [sf_side_periodic(), sf_side_constant([7, 8, 9])]
    call sf_fill_halo(u, 2, walls, high=[2, 1], channel_dim=3)
    call check(all(u == swept), 'walls')
    call sf_fill_halo(turned, [2, 2], walls, high=[2, 1], channel_dim=1)
    call check(all([(all(turned(v, :, :) == swept(:, :, v)), v=1, 3)]), 'channels first')
    call sf_batch_create(batch)
    call sf_batch_fill_halo(batch, sf_view(batched), 2, walls, high=[2, 1], channel_dim=3)
    walls%low(1) = sf_side_constant(0)
    call sf_batch_run(batch)
    call sf_batch_destroy(batch)
    call check(all(batched == swept), 'walls as they were when a batch recorded them')
  end subroutine

  subroutine corners_can_be_left_alone()
    type(sf_boundary) :: boundary
    integer :: a(3, 3)

    boundary%low(:2) = sf_side_nearest()
    boundary%high(:2) = sf_side_nearest()
    boundary%corners = .false.
    a = 0
    a(2, 2) = 1
    call sf_fill_halo(a, [1, 1], boundary)
    call check(all([a] == [0, 1, 0, 1, 1, 1, 0, 1, 0]), 'without corners')
  end subroutine

  subroutine one_width_needs_channel_dim()
    integer, target :: state(6, 6, 5)
    type(sf_batch) :: batch

    state = 1
    call sf_fill_halo(state, 2, sf_side_periodic(), stat=stat, errmsg=message)
    call refused('widths is one number, and a has rank 3; give a width for each dimension')
    call sf_fill_halo(state(:, :, 1), 2, 0, stat=stat, errmsg=message)
    call refused('as in [2, 2]')
    call sf_fill_halo(state, [2, 2, 0], 0, high=1, stat=stat, errmsg=message)
    call refused('high is one number')
    call sf_batch_create(batch)
    call sf_batch_fill_halo(batch, sf_view(state), 2, 0, stat=stat, errmsg=message)
    call refused('with channel_dim')
    call sf_batch_run(batch)
    call sf_batch_destroy(batch)
    call check(all(state == 1), 'nothing is written')
    call sf_fill_halo(state, 2, 0, channel_dim=3)
    call check(all(state(3:4, 3:4, :) == 1) .and. sum(state) == 20, 'the interior is kept')
  end subroutine

  subroutine any_channel_can_be_negated()
    integer, parameter :: listed(*) = [1, 8, 9, 64, 65, 200]
    real :: u(200, 2), expected(200)

    u = 1
    expected = 1
    expected(listed) = -1
    call sf_fill_halo(u, 1, sf_side_nearest(negating=listed), high=0, channel_dim=1)
    call check(all(u(:, 1) == expected), 'a long list of channels')
  end subroutine
end program
