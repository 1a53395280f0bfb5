! The parts of the arrays REALS, COMPLEXES and CELLS.

call reset(REALS, COMPLEXES, CELLS)

#ifndef ONLY_CELLS
#define IS_PLAIN
designator = 'a whole array'
#define PART REALS
#define TWIN twin_r
#include "operations.inc"

designator = 'a section'
#define PART REALS(6:2:-2, 2:)
#define TWIN twin_r(6:2:-2, 2:)
#include "operations.inc"
#undef IS_PLAIN

#ifndef NO_COMPLEX_PARTS
#ifdef __INTEL_COMPILER
! ifx crashes when it passes a complex part to any pointer argument.
#define NO_VIEW
#endif
#ifdef PASSES_IMAGINARY_PARTS
designator = 'an imaginary part'
#define PART COMPLEXES%im
#define TWIN twin_z%im
#include "operations.inc"
#endif

designator = 'a section of a real part'
#define PART COMPLEXES(2:5, ::2)%re
#define TWIN twin_z(2:5, ::2)%re
#include "operations.inc"
#undef NO_VIEW
#endif

designator = 'a vector subscript'
call sf_copy(REALS(:3, :), REALS([7, 1, 7], :))
twin_r(:3, :) = twin_r([7, 1, 7], :)
call compare(REALS, COMPLEXES, CELLS, 'copy from')
#endif

designator = 'a component'
#define PART CELLS%rho
#define TWIN twin_c%rho
#include "operations.inc"

designator = 'a section of a component'
#define PART CELLS(2:6:2, 3:)%velocity(2)
#define TWIN twin_c(2:6:2, 3:)%velocity(2)
#include "operations.inc"

designator = 'a component as the mask'
call sf_masked_fill(CELLS%mass, CELLS%wet, 7d0)
where (twin_c%wet) twin_c%mass = 7
call sf_fill(CELLS(2:4, :)%wet, .true.)
twin_c(2:4, :)%wet = .true.
call compare(REALS, COMPLEXES, CELLS, 'masked_fill')
