! On any number of ranks, each block equals its part of sf_fill_halo on the undivided array.

!> As a program that has the older module passes its communicator.
module integer_handles
  use mpi
  use stridefill_mpi
  implicit none
  private
  public :: create_periodic_line

contains

  subroutine create_periodic_line(exchange)
    type(sf_exchange), intent(out) :: exchange
    integer :: line, ranks, error

    call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
    call MPI_Cart_create(MPI_COMM_WORLD, 1, [ranks], [.true.], .false., line, error)
    call sf_exchange_create(exchange, line, dims=2)
    call MPI_Comm_free(line, error)
  end subroutine
end module

program exchange_test
  use checks
  use integer_handles
  use mpi_f08
  use stridefill
  use stridefill_mpi
  implicit none

  integer, parameter :: cells(2) = [11, 9]
  type(MPI_Comm) :: grid
  integer :: ranks, rank, blocks(2), place(2), first(2), last(2)

  call MPI_Init()
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  blocks = 0
  call MPI_Dims_create(ranks, 2, blocks)
  call MPI_Cart_create(MPI_COMM_WORLD, 2, blocks, [.true., .false.], .false., grid)
  call MPI_Cart_coords(grid, rank, 2, place)
  first = cells * place / blocks + 1
  last = cells * (place + 1) / blocks

  call blocks_equal_the_undivided_array()
  call a_line_of_ranks_divides_the_dimension_named()
  call halos_bring_their_arrays_and_rules()
  call lists_and_parts_go_round_a_ring()
  call wrong_use_gives_a_status()
  call MPI_Comm_free(grid)
  call MPI_Finalize()
  call finish()

contains

  subroutine blocks_equal_the_undivided_array()
    real(8) :: whole_u(3, -1:cells(1) + 2, -1:cells(2) + 2)
    integer :: whole_nodes(0:cells(1) + 1, 0:cells(2) + 2), state, nodal, i
    real(8), allocatable, target :: u(:, :, :), next_u(:, :, :)
    integer, allocatable, target :: nodes(:, :)
    type(sf_boundary) :: walls, staggered
    type(sf_exchange) :: exchange

    walls%low(:2) = [sf_side_periodic(), sf_side_mirror(negating=3)]
    walls%high(:2) = [sf_side_periodic(), sf_side_constant([1, 2, 3])]
    staggered%low(:2) = [sf_side_periodic(), sf_side_mirror()]
    staggered%high = staggered%low
    staggered%on_nodes(2) = .true.
    whole_u = reshape([(i, i=1, size(whole_u))], shape(whole_u))
    whole_nodes = reshape([(i, i=1, size(whole_nodes))], shape(whole_nodes))
    call sf_fill_halo(whole_u, 2, walls, channel_dim=1)
    call sf_fill_halo(whole_nodes, [1, 1], staggered)

    associate (x0 => first(1), x1 => last(1), y0 => first(2), y1 => last(2))
      allocate (u(3, x0 - 2:x1 + 2, y0 - 2:y1 + 2), source=-1d0)
      allocate (nodes(x0 - 1:x1 + 1, y0 - 1:y1 + 2), source=-1)
      u(:, x0:x1, y0:y1) = whole_u(:, x0:x1, y0:y1)
      nodes(x0:x1, y0:y1 + 1) = whole_nodes(x0:x1, y0:y1 + 1)
      next_u = u

      call sf_exchange_create(exchange, grid)
      call sf_exchange_add(exchange, sf_view(u), 2, walls, channel_dim=1, field=state)
      call sf_exchange_add(exchange, sf_view(nodes), [1, 1], staggered, field=nodal)
      call check(state == 1 .and. nodal == 2, 'fields count from 1')
      call sf_exchange_prepare(exchange)
      call sf_exchange_run(exchange, [state])
      call check(all(u == whole_u(:, x0 - 2:x1 + 2, y0 - 2:y1 + 2)), 'a field with channels')
      call check(all(nodes(x0 - 1, :) == -1), 'a field that is not named is left alone')
      call sf_exchange_rebind(exchange, state, sf_view(next_u))
      call sf_exchange_start(exchange)
      call sf_exchange_finish(exchange)
      call check(all(next_u == u), 'another array')
      call check(all(nodes == whole_nodes(x0 - 1:x1 + 1, y0 - 1:y1 + 2)), 'a field on nodes')
    end associate
    call sf_exchange_destroy(exchange)
  end subroutine

  subroutine a_line_of_ranks_divides_the_dimension_named()
    integer, target :: a(2, 3)
    type(sf_exchange) :: exchange

    a = rank
    call create_periodic_line(exchange)
    call sf_exchange_add(exchange, sf_view(a), [0, 1])
    call sf_exchange_run(exchange)
    call check(all(a == spread(modulo(rank + [-1, 0, 1], ranks), 1, 2)), 'an integer handle')
    call sf_exchange_destroy(exchange)
  end subroutine

  subroutine halos_bring_their_arrays_and_rules()
    real(8) :: whole(0:cells(1) + 1, 0:cells(2) + 1), total
    real(8), allocatable, target :: u(:, :), v(:, :)
    type(sf_boundary) :: walls
    type(sf_exchange) :: exchange
    type(sf_costs) :: costs
    integer :: i

    walls%low(:2) = [sf_side_periodic(), sf_side_dirichlet(0.3d0)]
    walls%high(:2) = [sf_side_periodic(), sf_side_neumann(2d0, 0.1d0)]
    whole = reshape([(i, i=1, size(whole))], shape(whole))
    call sf_fill_halo(whole, [1, 1], walls)
    call sf_exchange_create(exchange, grid, shared_memory=.false.)

    associate (x0 => first(1), x1 => last(1), y0 => first(2), y1 => last(2))
      allocate (u(x0 - 1:x1 + 1, y0 - 1:y1 + 1), source=-1d0)
      u(x0:x1, y0:y1) = whole(x0:x1, y0:y1)
      v = u
      call sf_exchange_start(exchange, [sf_halo(sf_view(u), [1, 1], walls), &
                                        sf_halo(sf_view(v), [1, 0])])
      do while (.not. sf_exchange_test(exchange))
      end do
      call sf_exchange_finish(exchange)
      call check(all(u == whole(x0 - 1:x1 + 1, y0 - 1:y1 + 1)), 'a halo with walls that compute')
      call check(all(v(:, y0:y1) == u(:, y0:y1)) .and. all(v(:, y0 - 1) == -1), 'one dimension')
      costs = sf_exchange_costs(exchange)
      call check(costs%messages == ranks - 1 .and. costs%shared_messages == 0, 'the costs')

      u = 1
      walls%low(2) = sf_side_mirror()
      walls%high(2) = sf_side_mirror()
      call sf_exchange_reduce(exchange, sf_halo(sf_view(u), [1, 1], walls))
      total = sum(u(x0:x1, y0:y1))
      call check(total == size(u) .and. u(x0, y0) == 4, 'each ghost is added to one cell')
    end associate
    call sf_exchange_destroy(exchange)
  end subroutine

  subroutine lists_and_parts_go_round_a_ring()
    real, target :: tracers(2, 4), block(3, 3)
    type(sf_exchange) :: exchange
    type(sf_lists) :: lists
    type(sf_parts) :: parts
    integer :: next, previous

    next = modulo(rank + 1, ranks)
    previous = modulo(rank - 1, ranks)
    tracers = reshape([1, 2, 3, 4, 0, 0, 0, 0], [2, 4]) + 10 * rank
    block = reshape([1, 2, 3, 4, 5, 6, 7, 8, 9], [3, 3]) + 10 * rank
    call sf_exchange_create(exchange, MPI_COMM_WORLD)
    if (rank == 0) call sf_lists_send(lists, 0, [0])
    call sf_exchange_connect(exchange, lists, stat, message)
    call refused('holds 0, but indices count from 1')

    call sf_lists_send(lists, next, [2, 1])
    call sf_lists_receive(lists, previous, [3_8, 4_8])
    call sf_exchange_connect(exchange, lists)
    call sf_parts_send(parts, next, 5, sf_view(block(3:1:-1, 2)), negated=.true.)
    call sf_parts_receive(parts, previous, 5, sf_view(block(1, :)), accumulating=sf_op_sum)
    call sf_exchange_connect(exchange, parts)
    call sf_exchange_run(exchange, [sf_halo(lists, sf_view(tracers), dim=2), sf_halo(parts)])
    call check(all(tracers(1, 3:) == [3, 1] + 10 * previous), 'lists')
    call check(all(block(1, :) == [1 - 6, 4 - 5, 7 - 4] + 10 * (rank - previous)), 'parts')
    tracers(:, 3:) = 1000
    call sf_exchange_reduce(exchange, sf_halo(lists, sf_view(tracers), 2), sf_op_max)
    call check(all(tracers == 1000), 'lists, backwards')
    call sf_lists_destroy(lists)
    call sf_parts_destroy(parts)
    call sf_exchange_destroy(exchange)
  end subroutine

  subroutine wrong_use_gives_a_status()
    real, target :: a(6, 6)
    type(sf_exchange) :: exchange

    a = 9
    call sf_exchange_run(exchange, stat=stat, errmsg=message)
    call refused('make it with sf_exchange_create')
    call sf_exchange_create(exchange, MPI_COMM_WORLD)
    call sf_exchange_run(exchange, sf_halo(sf_view(a), [1, 1]), stat, message)
    call refused('Cartesian')
    call sf_exchange_destroy(exchange)
    call sf_exchange_create(exchange, grid, dims=[9, 1], stat=stat, errmsg=message)
    call refused('dims names dimension 9')

    ! The neighbours of a rank that cannot even list its halos are told so.
    call sf_exchange_create(exchange, grid)
    if (rank == 0) then
      call sf_exchange_run(exchange, 'a', stat, message)
    else
      call sf_exchange_run(exchange, sf_halo(sf_view(a), [1, 1]), stat, message)
    end if
    call refused('must be one sf_halo')
    call sf_exchange_destroy(exchange)

    call sf_exchange_create(exchange, grid)
    call sf_exchange_add(exchange, sf_view(a), [1, 1])
    call sf_exchange_run(exchange, 2, stat, message)
    call refused('field 2')
    call sf_exchange_destroy(exchange)

    call sf_exchange_create(exchange, grid)
    call sf_exchange_add(exchange, sf_view(a), 1, stat=stat, errmsg=message)
    call refused('widths is one number')
    call sf_exchange_destroy(exchange)

    ! A mistake on one rank is an error on all, and none waits for ever.
    call sf_exchange_create(exchange, grid)
    if (rank == 0) then
      call sf_exchange_add(exchange, sf_view(a), [1, 1], 0.0, stat=stat, errmsg=message)
    else
      call sf_exchange_add(exchange, sf_view(a), [1, 1])
    end if
    if (rank == 0) call refused('sf_side_constant')
    if (ranks > 1) then
      call sf_exchange_run(exchange, stat=stat, errmsg=message)
      call refused('field')
    end if
    call sf_exchange_destroy(exchange)
    call check(all(a == 9), 'nothing is written')
  end subroutine
end program
