/// \file
/// Masked fill and copy of short runs that lie apart: a block's mask becomes the bits of a word.

// Highway includes this file once for each instruction set.
#if defined(STRIDEFILL_STENCIL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEFILL_STENCIL_INL
#undef STRIDEFILL_STENCIL_INL
#else
#define STRIDEFILL_STENCIL_INL
#endif

#include "kernels/host/mask_bits-inl.hpp"
#include "kernels/host/stencil_writer.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

/// Bit `i` says whether the plan's mask selects the `i`th run of the block.
HWY_INLINE uint64_t selected_runs(const Plan& plan, const Stencil& stencil,
                                  const Stencil::Block& runs) {
  if (stencil.selector_is_linear) {
    return selected_bits(plan, at(runs.selector), stencil.selector[1], runs.count);
  }
  const int size = plan.selector_size;
  uint64_t bits = 0;
  for (int64_t i = runs.count - 1; i >= 0; --i) {
    bits = 2 * bits + (load_unsigned(at(runs.selector + stencil.selector[i]), size) != 0 ? 1 : 0);
  }
  return plan.inverted ? bits ^ low_bits(runs.count) : bits;
}

HWY_NOINLINE inline void masked_stencil(const Plan& plan, int64_t first, int64_t end) {
  const Stencil stencil(plan);
  MaskedStencilWriter writer(plan, stencil);
  stencil.for_each_block(first, end, [&](const Stencil::Block& runs) HWY_ATTR {
    writer.add(runs, selected_runs(plan, stencil, runs));
  });
  writer.finish();
}

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
