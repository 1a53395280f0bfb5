! Conversions, sums and walls with values, beside the statements that a Fortran code has for them.
program arithmetic_test
  use checks
  use stridefill
  implicit none

  call copies_convert_and_accumulate()
  call walls_compute()
  call a_batch_reads_a_walls_view_at_each_run()
  call ghosts_go_back_to_their_owners()
  call finish()

contains

  subroutine copies_convert_and_accumulate()
    real(8), target :: doubles(3)
    real(4) :: singles(3), buffer(3)
    integer :: counts(4)

    doubles = [1d0 / 3, -2d0, 1d-3]
    call sf_copy(singles, doubles, converted=.true.)
    call check(all(singles == real(doubles, 4)), 'converted')
    call sf_pack(buffer, doubles(3:1:-1), converted=.true.)
    call check(all(buffer == singles(3:1:-1)), 'converted into a buffer')
    call sf_unpack(doubles, buffer, converted=.true., accumulating=sf_op_max)
    call check(all(doubles == [1d0 / 3, -2d0, real(singles(1), 8)]), 'converted, and the greater')
    call sf_copy(singles, sf_view(doubles), stat=stat, errmsg=message)
    call refused('real(8), but the destination holds real(4)')

    counts = 10
    call sf_scatter(counts, [4, 1, 4], [1, 2, 3], accumulating=sf_op_sum)
    call check(all(counts == [12, 10, 10, 14]), 'each repeat of an index counts')
    call sf_copy(counts, 1, accumulating=7, stat=stat, errmsg=message)
    call refused('sf_op_sum')
    call sf_masked_fill(counts, counts > 10, 0, exclusive=.true.)
    call check(all(counts == [0, 10, 10, 0]), 'exclusive')
  end subroutine

  subroutine walls_compute()
    real(8) :: u(-1:4, 2)
    integer :: whole(4)
    type(sf_boundary) :: walls

    u = 0
    u(1:2, 1) = [1, 2]
    u(1:2, 2) = [3, -4]
    walls%low(1) = sf_side_dirichlet([10, 20])
    walls%high(1) = sf_side_neumann(2, h=0.5, outward=2)
    call sf_fill_halo(u, 2, walls, channel_dim=2)
    call check(all(u(:, 1) == [18, 19, 1, 2, 3, 4]), 'dirichlet and neumann')
    call check(all(u(:, 2) == [44, 37, 3, -4, 0, 6]), 'outward, in one channel')
    call sf_fill_halo(u(:, 1), 2, sf_side_mirror(negating=.true., plus=5d0))
    call check(all(u(:, 1) == [3, 4, 1, 2, 3, 4]), 'plus, after negating')

    whole = 7
    call sf_fill_halo(whole, 1, sf_side_dirichlet(1), stat=stat, errmsg=message)
    call refused('low side of dimension 1 computes')
    call check(all(whole == 7), 'a refused wall writes nothing')
  end subroutine

  subroutine a_batch_reads_a_walls_view_at_each_run()
    real(8), target :: u(0:2, 3), inflow(1, 3)
    type(sf_boundary) :: walls
    type(sf_batch) :: batch
    integer :: step

    u = 1
    walls%low(1) = sf_side_dirichlet(sf_view(inflow))
    walls%high(1) = sf_side_constant(sf_view(inflow))
    call sf_batch_create(batch)
    call sf_batch_fill_halo(batch, sf_view(u), [1, 0], walls)
    do step = 1, 2
      inflow(1, :) = step * [1, 2, 3]
      call sf_batch_run(batch)
      call check(all(u(0, :) == 2 * inflow(1, :) - 1 .and. u(2, :) == inflow(1, :)), 'a profile')
    end do
    call sf_batch_destroy(batch)
    call sf_fill_halo(u, [1, 0], sf_side_dirichlet(sf_view(inflow(1, :))), stat=stat, errmsg=message)
    call refused('sf_reshape')
  end subroutine

  subroutine ghosts_go_back_to_their_owners()
    integer, target :: deposits(0:4)
    type(sf_batch) :: batch

    deposits = [100, 1, 2, 3, 200]
    call sf_reduce_halo(deposits, 1, sf_side_periodic())
    call check(all(deposits == [100, 201, 2, 103, 200]), 'reduce_halo')
    call sf_batch_create(batch)
    call sf_batch_reduce_halo(batch, sf_view(deposits), 1, sf_side_mirror(), op=sf_op_min)
    call sf_batch_run(batch)
    call sf_batch_destroy(batch)
    call check(all(deposits == [100, 100, 2, 103, 200]), 'the lesser, in a batch')
    call sf_reduce_halo(deposits, 1, 0, stat=stat, errmsg=message)
    call refused('sf_side')
  end subroutine
end program
