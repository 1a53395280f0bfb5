! Calls that must not compile: one for each macro. With no macro, this compiles.
subroutine record(batch)
  use stridefill
  implicit none
  type(sf_batch), intent(in) :: batch
  real, save :: plain(4)
  real, save, target :: marked(4)
  real(8), save :: other_kind(4)
  complex, save :: z(4)
  type :: grid
    complex, allocatable :: z(:)
  end type
  type(grid), save :: g

  ! A batch must never record a compiler's temporary.
#if defined(NOT_A_TARGET)
  call sf_batch_fill(batch, sf_view(plain(::2)), 0)
#elif defined(NOT_A_VIEW)
  call sf_batch_fill(batch, marked, 0)
#elif defined(EXPRESSION)
  call sf_batch_copy(batch, sf_view(marked), sf_view(2 * marked))
#elif defined(VECTOR_SUBSCRIPT)
  call sf_batch_fill(batch, sf_view(marked([1, 3])), 0)
#elif defined(VECTOR_SUBSCRIPT_AT_ONCE)
  call sf_fill(plain([1, 3]), 0)

  ! A wrong type is an error already here.
#elif defined(SOURCE_OF_ANOTHER_KIND)
  call sf_copy(plain, other_kind)
#elif defined(DERIVED_TYPE)
  call sf_fill(batch, 0)

  ! Where the compiler cannot pass these to a plain procedure of assumed rank either.
#elif defined(IMAGINARY_PART)
  call sf_fill(z%im, 0)
#elif defined(PART_OF_A_COMPLEX_COMPONENT)
  call sf_fill(g%z%im, 0)
#else
  call sf_batch_fill(batch, sf_view(marked(::2)), 0)
  call sf_fill(plain(::2), 0)
#endif
end subroutine
