// A run that is not selected gets zeros, or is stored into a scratch run, so that no branch depends
// on the mask. A fill is a copy from its value.
#include "kernels/host/kernels.hpp"
#include "kernels/host/memory/copier.hpp"
#include "kernels/host/memory/unrolled_pattern.hpp"
#include "kernels/host/runs/rows.hpp"

namespace stridefill::detail::host {
namespace {

/// `pick ? a : b` that no compiler turns into a branch.
int64_t choose(bool pick, int64_t a, int64_t b) noexcept {
  return b ^ ((a ^ b) & -static_cast<int64_t>(pick));
}

template <class Copier>
[[gnu::noinline]] void write_selected(Copier copier, const Piece& piece) noexcept {
  const Plan& plan = piece.plan;
  const Signs signs = Signs::of(plan.signs, plan.period);
  // A copy's value is zero. With signs it must be a negative zero, which flipping makes zero.
  const UnrolledPattern value(plan.signs != nullptr ? plan.signs : plan.value, plan.period);
  Byte scratch[cache_line];
  const int mask_size = plan.selector_size;
  const bool inverted = plan.inverted;
  const bool zeroes = plan.zero_unselected;
  const bool copies = plan.reads_source();
  const Range runs = piece.runs();
  for (Rows row(plan, runs.first, runs.end); row.count > 0; row.next()) {
    for (int64_t i = 0; i < row.count; ++i) {
      const Byte* const mask = at(row.selector + i * row.step.selector);
      const bool selected = (load_unsigned(mask, mask_size) != 0) != inverted;
      const int64_t src = row.src + i * row.step.src;
      copier(at(choose(selected || zeroes, row.dst + i * row.step.dst, address_of(scratch))),
             copies ? at(choose(selected, src, address_of(value.bytes))) : value.bytes, signs);
    }
  }
}

}  // namespace

void write_masked_scalars(const Piece& piece, Stores /*stores*/) noexcept {
  with_copier(piece.plan.run, [&](auto copier) { write_selected(copier, piece); });
}

}  // namespace stridefill::detail::host
