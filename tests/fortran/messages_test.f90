! A wrong call writes nothing, and says in Fortran's words how to mend it.
program messages_test
  use checks
  use stridefill
  implicit none

  real(8), target :: a(6, 5, 3)
  real(8) :: flat(30), column(5)
  integer :: whole(4)
  logical, target :: wet(6, 3)
  real, target :: single = 1

  a = 9
  flat = 9
  column = 1
  whole = 9
  wet = .true.
  call shapes_that_do_not_match()
  call values_and_types()
  call index_lists()
  call rules_that_cannot_hold()
  call views_that_do_not_exist()
  call check(all(a == 9) .and. all(flat == 9) .and. all(whole == 9), 'nothing is written')
  call finish()

contains

  subroutine shapes_that_do_not_match()
    call sf_masked_copy(a, .true., column, stat=stat, errmsg=message)
    call refused('which dimensions it has, pass src_along=[2]')
    call sf_copy(a, column, stat=stat, errmsg=message)
    call refused('pass along=[2]')
    call sf_masked_copy(a, wet, 1d0, stat=stat, errmsg=message)
    call refused('pass along=[1, 3]')
    call sf_copy(a, column(:4), stat=stat, errmsg=message)
    call refused('pass along')
    call sf_copy(a(:, :4, 1), a(:, :, 2), stat=stat, errmsg=message)
    call refused('its dimension 2 must have extent 4 or 1')
    call sf_masked_fill(a, wet, 1, along=[1, 1], stat=stat, errmsg=message)
    call refused('dimension 1 twice')
    call sf_masked_copy(a, .true., column, src_along=4, stat=stat, errmsg=message)
    call refused('src_along names dimension 4')
    call sf_copy(flat, a(:, :, 1), stat=stat, errmsg=message)
    call refused('use sf_pack')
    call sf_copy(a(:, :, 1), flat, stat=stat, errmsg=message)
    call refused('use sf_unpack')
    call sf_pack(flat, a(:, :4, 1), stat=stat, errmsg=message)
    call refused('exactly 24 elements; pass a section')
    call sf_copy(flat(2:), flat(:29), stat=stat, errmsg=message)
    call refused('overlaps')
    call sf_set_identity(flat, stat=stat, errmsg=message)
    call refused('needs two matrix dimensions')
  end subroutine

  subroutine values_and_types()
    call sf_fill(whole, 1.5, stat=stat, errmsg=message)
    call refused('integer(4) cannot hold the value 1.5 exactly; round it first, as with nint')
    call sf_copy(a, sf_view(single), stat=stat, errmsg=message)
    call refused('holds real(4), but the destination holds real(8)')
    call sf_copy(whole, sf_view(wet(1, 1)), stat=stat, errmsg=message)
    call refused('holds logical(4)')
    call sf_copy(whole, 1, negated=.true., stat=stat, errmsg=message)
    call refused('cannot be negated')
    call sf_masked_fill(a, sf_view(a), 1, stat=stat, errmsg=message)
    call refused('a mask is logical or integer')
    call sf_fill(a, [1, 2, 3], stat=stat, errmsg=message)
    call refused('pass channel_dim')
    call sf_fill(a, [1, 2], channel_dim=3, stat=stat, errmsg=message)
    call refused('has 2 channels')
    call sf_fill(a, 1, channel_dim=0, stat=stat, errmsg=message)
    call refused('channel_dim names dimension 0')
    call sf_pack(flat, a(:, :, 1), order=2, stat=stat, errmsg=message)
    call refused('must be sf_order_column_major or')
  end subroutine

  subroutine index_lists()
    call sf_fill_indexed(a, [1], 0, dim=4, stat=stat, errmsg=message)
    call refused('dim names dimension 4')
    call sf_fill_indexed(a, sf_view(wet(:, 1)), 0, stat=stat, errmsg=message)
    call refused('indices must be integers')
    call sf_gather(flat, column, [1, 2], stat=stat, errmsg=message)
    call refused('2 indices along its dimension 1')
  end subroutine

  subroutine rules_that_cannot_hold()
    type(sf_boundary) :: everywhere
    type(sf_side) :: side

    call sf_fill_halo(a, [1, -1, 0], 0, stat=stat, errmsg=message)
    call refused('dimension 2 has negative width -1')
    call sf_fill_halo(a, [2, 2, 2], sf_side_periodic(), stat=stat, errmsg=message)
    call refused('of dimension 3 leave no interior')
    call sf_fill_halo(flat, 1, sf_side_mirror(negating=2), stat=stat, errmsg=message)
    call refused('pass channel_dim, or negating=.true.')
    call sf_fill_halo(a, 1, sf_side_mirror(negating=4), channel_dim=3, stat=stat, errmsg=message)
    call refused('negates channel 4')
    call sf_fill_halo(whole, 1, sf_side_mirror(.true.), stat=stat, errmsg=message)
    call refused('cannot be negated')
    call sf_fill_halo(whole, 1, sf_side_constant(0.5), stat=stat, errmsg=message)
    call refused('0.5')
    everywhere%low = sf_side_nearest()
    call sf_fill_halo(a, 1, everywhere, channel_dim=3, stat=stat, errmsg=message)
    call refused('as in low(:2)')
    side = sf_side_mirror(0, stat, message)
    call refused('names channel 0')
    call sf_fill_halo(flat, 1, side, stat=stat, errmsg=message)
    call refused('a call that failed')
    side = sf_side_constant([flat, flat], stat, message)
    call refused('more than 256 bytes')
  end subroutine

  subroutine views_that_do_not_exist()
    type(sf_array) :: part

    part = sf_reshape(sf_view(a), [7, 2], stat, message)
    call refused('room for 14 elements, and a has 90')
    part = sf_reshape(sf_view(a(2:, :, 1)), [25], stat, message)
    call refused('sf_pack')
    part = sf_section(sf_view(a), upper=[6, 6, 3], stat=stat, errmsg=message)
    call refused('1:6 of dimension 2 does not lie within 1:5')
    part = sf_section(sf_view(a), step=0, stat=stat, errmsg=message)
    call refused('step is 0')
    part = sf_diagonal(sf_view(a), dims=[2, 2], stat=stat, errmsg=message)
    call refused('dimension 2 is named twice')
  end subroutine
end program
