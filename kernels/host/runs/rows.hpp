#pragma once

#include <algorithm>
#include <cstdint>

#include "core/plan/plan.hpp"

namespace stridefill::detail::host {

/// Walks some of a plan's runs, one stretch of axis 0 at a time:
/// `for (Rows row(plan, first, end); row.count > 0; row.next())`.
class Rows {
 public:
  [[gnu::always_inline]] Rows(const Plan& plan, std::int64_t first, std::int64_t end) noexcept
      : step(plan.rank > 0 ? plan.axes[0] : Axis{1, 0, 0, 0}),
        dst(address_of(plan.dst)),
        selector(address_of(plan.selector)),
        src(address_of(plan.src)),
        plan_(plan),
        second_(plan.rank > 1 ? plan.axes[1] : Axis{1, 0, 0, 0}),
        remaining_(end - first) {
    for (int i = 0; i < plan.rank; ++i) {
      index_[i] = first == 0 ? 0 : first % plan.axes[i].extent;
      if (first != 0) first /= plan.axes[i].extent;
      move(plan.axes[i], index_[i]);
    }
    skipped_ = plan.rank > 0 ? index_[0] : 0;
    rows_left_ = plan.rank > 1 ? second_.extent - index_[1] : 1;
    count = std::min(remaining_, step.extent - skipped_);
  }

  [[gnu::always_inline]] void next() noexcept {
    remaining_ -= count;
    count = std::min(remaining_, step.extent);
    if (skipped_ != 0) move(step, -skipped_);
    skipped_ = 0;
    move(second_, 1);
    --rows_left_;
    if (rows_left_ > 0) return;
    rows_left_ = second_.extent;
    move(second_, -second_.extent);
    for (int i = 2; i < plan_.rank; ++i) {
      const Axis& axis = plan_.axes[i];
      move(axis, 1);
      ++index_[i];
      if (index_[i] < axis.extent) return;
      move(axis, -axis.extent);
      index_[i] = 0;
    }
  }

  /// Axis 0.
  const Axis step;
  /// The runs in this stretch, and each operand's address at the first. They are integers because
  /// they pass outside the operands between rows.
  std::int64_t count = 0;
  std::int64_t dst;
  std::int64_t selector;
  std::int64_t src;

 private:
  static std::int64_t address_of(const Operand& operand) noexcept {
    return reinterpret_cast<std::intptr_t>(operand.handle) + operand.offset;
  }

  [[gnu::always_inline]] void move(const Axis& axis, std::int64_t steps) noexcept {
    dst += axis.dst * steps;
    selector += axis.selector * steps;
    src += axis.src * steps;
  }

  const Plan& plan_;
  const Axis second_;
  std::int64_t remaining_;
  std::int64_t skipped_ = 0;
  std::int64_t rows_left_ = 0;
  std::int64_t index_[max_rank];
};

}  // namespace stridefill::detail::host
