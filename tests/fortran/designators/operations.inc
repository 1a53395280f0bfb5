! Makes calls on PART, and the plain statements on TWIN. Both have rank 2.

plain = TWIN
plain = -plain
mask = mod(nint(plain) / 10, 3) == 0

call sf_fill(PART, 7d0)
TWIN = 7
call compare(REALS, COMPLEXES, CELLS, 'fill')

call sf_masked_copy(PART, mask, plain)
TWIN = merge(plain, -plain, mask)
call compare(REALS, COMPLEXES, CELLS, 'masked_copy')

call sf_masked_copy(plain, .true., PART)
call expect(all(plain == TWIN), 'masked_copy from')
call compare(REALS, COMPLEXES, CELLS, 'reading')

#if defined(IS_TARGET) && !defined(NO_VIEW)
view = sf_view(PART, stat=stat, errmsg=message)
#if defined(__GFORTRAN__) && !defined(IS_PLAIN)
call refused('is a component or part of each element')
#else
call sf_fill(view, 7d0)
TWIN = 7
call compare(REALS, COMPLEXES, CELLS, 'a view')
#endif
#endif

#ifdef EVERY_OPERATION
flat = reshape(plain, [size(plain)])
call sf_masked_fill(PART, mask, 7)
call sf_fill_halo(PART, [1, 0], 8, high=0)
call sf_fill_indexed(PART, [3], 9)
plain = merge(7d0, plain, mask)
plain(1, :) = 8
plain(3, :) = 9
TWIN = plain
call compare(REALS, COMPLEXES, CELLS, 'masked_fill, fill_halo and fill_indexed')

call sf_set_identity(PART, 7, 7)
TWIN = 7
call compare(REALS, COMPLEXES, CELLS, 'set_identity')

call sf_copy(plain, PART)
call sf_scatter(PART, [2], plain(1:1, :))
call sf_gather(plain(2:2, :), PART, [1])
TWIN = plain
call compare(REALS, COMPLEXES, CELLS, 'copy, scatter and gather')

call sf_pack(flat, PART)
call sf_unpack(PART, flat, negated=.true.)
TWIN = -TWIN
call compare(REALS, COMPLEXES, CELLS, 'pack and unpack')
#endif

#undef PART
#undef TWIN
