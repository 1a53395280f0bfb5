! Batches on host memory, beside Fortran's own statements.
program batch_test
  use checks
  use stridefill
  implicit none

  call a_run_is_the_calls_in_order()
  call values_change_between_runs()
  call a_wrong_call_is_left_out()
  call indices_are_checked_at_each_run()
  call finish()

contains

  subroutine a_run_is_the_calls_in_order()
    real(8), allocatable, target :: a(:, :), source(:, :), buffer(:)
    logical, target :: mask(6, 5)
    integer, target :: rows(2)
    real(8) :: b(6, 5)
    type(sf_batch) :: batch
    integer :: step

    allocate (a(6, 5), source(6, 5), buffer(6))
    call sf_batch_create(batch)
    call sf_batch_set_identity(batch, sf_view(a), offset=1)
    call sf_batch_fill(batch, sf_view(a(::2, 5)), 2)
    call sf_batch_masked_fill(batch, sf_view(a), sf_view(mask(:, 1)), 3, along=1)
    call sf_batch_masked_copy(batch, sf_view(a), sf_view(mask), sf_view(source), inverted=.true.)
    call sf_batch_fill_indexed(batch, sf_view(a(:, 4)), sf_view(rows), 4)
    call sf_batch_pack(batch, sf_view(buffer), sf_view(a(4:, 4:)))
    call sf_batch_unpack(batch, sf_view(a(:2, :3)), sf_view(buffer), negated=.true.)
    call sf_batch_copy(batch, sf_view(a(3, :2)), sf_view(source(:2, 1)))
    call sf_batch_gather(batch, sf_view(a(5:, :2)), sf_view(source(:, 2:3)), sf_view(rows))
    call sf_batch_scatter(batch, sf_view(a(4, :)), sf_view(rows), sf_view(source(1, 4:)))
    call sf_batch_prepare(batch)
    call check(sf_batch_size(batch) == 10, 'size')

    do step = 1, 2
      call random_number(source)
      mask = source > 0.3
      rows = [step, 5]
      call sf_batch_run(batch)
      b = eoshift(reshape([1d0], shape(b), pad=[0d0, 0d0, 0d0, 0d0, 0d0, 0d0, 1d0]), -1, dim=2)
      b(::2, 5) = 2
      where (spread(mask(:, 1), 2, 5)) b = 3
      where (.not. mask) b = source
      b(rows, 4) = 4
      b(:2, :3) = -reshape(b(4:, 4:), [2, 3])
      b(3, :2) = source(:2, 1)
      b(5:, :2) = source(rows, 2:3)
      b(4, rows) = source(1, 4:)
      call check(all(a == b), 'every operation, with its inputs read anew')
    end do
    call sf_batch_destroy(batch)
  end subroutine

  subroutine values_change_between_runs()
    integer, target :: a(2, 2), pixels(2, 3)
    type(sf_batch) :: batch
    integer :: identity, colour

    call sf_batch_create(batch)
    call sf_batch_set_identity(batch, sf_view(a), entry=identity)
    call sf_batch_fill(batch, sf_view(pixels), [1, 2], channel_dim=1, entry=colour)
    call check(identity == 1 .and. colour == 2, 'entries count from 1')
    call check(sf_batch_launches(batch) == 1, 'one launch')
    call sf_batch_set_value(batch, identity, 5)
    call sf_batch_set_off_diagonal(batch, identity, 6.0)
    call sf_batch_set_value(batch, colour, [7, 8])
    call sf_batch_run(batch)
    call check(all([a] == [5, 6, 6, 5]) .and. all([pixels] == [7, 8, 7, 8, 7, 8]), 'new values')
    call sf_batch_set_value(batch, 3, 0, stat, message)
    call refused('entry is 3, and the batch has entries 1 to 2')
    call sf_batch_set_value(batch, identity, .true., stat, message)
    call refused('value is logical')
    call sf_batch_set_off_diagonal(batch, colour, 0, stat, message)
    call refused('entry 2 is a fill')
    call sf_batch_destroy(batch)
  end subroutine

  subroutine a_wrong_call_is_left_out()
    integer, target :: a(3)
    integer, pointer :: nothing(:)
    type(sf_batch) :: batch
    type(sf_array) :: view
    integer :: entry

    call sf_batch_run(batch, stat, message)
    call refused('make it with sf_batch_create')
    call sf_batch_create(batch)
    call sf_batch_fill(batch, sf_view(a), 0.5, entry=entry, stat=stat, errmsg=message)
    call refused('0.5')
    call check(entry == 0, 'no entry')
    nullify (nothing)
    view = sf_view(nothing, stat=stat, errmsg=message)
    call refused('not associated')
    call sf_batch_fill(batch, view, 1, stat=stat, errmsg=message)
    call refused('that call failed')
    message = repeat('-', 30)
    call sf_batch_fill(batch, view, 1, stat=stat, errmsg=message(3:12))
    call check(message(:14) == '--stridefill--', 'errmsg as a substring')
    call sf_batch_fill(batch, view, 1, stat=stat)
    call check(stat == sf_error_invalid_argument, 'stat without errmsg')
    call sf_batch_fill(batch, sf_view(a), 1, entry=entry)
    call check(sf_batch_size(batch) == 1 .and. entry == 1, 'only the right call is recorded')
    call sf_batch_destroy(batch)
    call sf_batch_destroy(batch)
  end subroutine

  subroutine indices_are_checked_at_each_run()
    integer, target :: a(3), b(3), picked(2), list(2)
    type(sf_batch) :: strict, lenient

    a = 0
    b = 0
    picked = 9
    list = [1, 2]
    call sf_batch_create(strict)
    call sf_batch_fill_indexed(strict, sf_view(a), sf_view(list), 1)
    call sf_batch_create(lenient)
    call sf_batch_fill_indexed(lenient, sf_view(a), sf_view(list), 2, skipping=.true.)
    call sf_batch_gather(lenient, sf_view(picked), sf_view(a), sf_view(list), skipping=.true.)
    call sf_batch_scatter(lenient, sf_view(b), sf_view(list), sf_view(picked), skipping=.true.)
    list = [3, 4]
    call sf_batch_run(strict, stat, message)
    call refused('from 1 to 3; correct the list, or to skip such indices, pass skipping')
    call check(all(a == 0), 'nothing is written')
    call sf_batch_run(lenient)
    call check(all([a, picked, b] == [0, 0, 2, 2, 9, 0, 0, 2]), 'skipping')
    call sf_batch_destroy(strict)
    call sf_batch_destroy(lenient)
  end subroutine
end program
