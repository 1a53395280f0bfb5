/// \file
/// Masked fill and copy of short runs that lie apart: a block's mask becomes 64 bits.

// Highway includes this file once for each instruction set.
#if defined(STRIDEFILL_MASKED_TABLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEFILL_MASKED_TABLE_INL
#undef STRIDEFILL_MASKED_TABLE_INL
#else
#define STRIDEFILL_MASKED_TABLE_INL
#endif

#include "kernels/host/mask/mask_bits-inl.hpp"
#include "kernels/host/mask/table_writer.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

/// Bit `i` says whether the plan's mask selects the `i`th run of the block.
HWY_INLINE uint64_t selected_runs(const Plan& plan, const OffsetTable& table, const Block& runs) {
  if (table.selector_is_linear) {
    return selected_bits(plan, at(runs.selector), table.selector[1], runs.count);
  }
  const int size = plan.selector_size;
  uint64_t bits = 0;
  for (int64_t i = runs.count - 1; i >= 0; --i) {
    bits = 2 * bits + (load_unsigned(at(runs.selector + table.selector[i]), size) != 0 ? 1 : 0);
  }
  return plan.inverted ? bits ^ low_bits(runs.count) : bits;
}

HWY_NOINLINE inline void masked_by_table(const Plan& plan, int64_t first, int64_t end,
                                         Stores stores) {
  const OffsetTable table(plan);
  MaskedTableWriter writer(plan, table, stores);
  table.for_each_block(first, end, [&](const Block& runs) HWY_ATTR {
    writer.add(runs, selected_runs(plan, table, runs));
  });
  writer.finish();
}

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
