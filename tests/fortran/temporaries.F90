! A batch must never record a compiler's temporary. With any of these macros, this must not compile.
subroutine record(batch)
  use stridefill
  implicit none
  type(sf_batch), intent(in) :: batch
  real, save :: plain(4)
  real, save, target :: marked(4)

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
#else
  call sf_batch_fill(batch, sf_view(marked(::2)), 0)
  call sf_fill(plain(::2), 0)
#endif
end subroutine
