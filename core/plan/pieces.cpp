#include "core/plan/pieces.hpp"

#include "core/plan/simplify.hpp"

namespace stridefill::detail {

Plan part_of(const Plan& plan, int axis, std::int64_t first, std::int64_t count) noexcept {
  Plan part = plan;
  part.advance(plan.axes[axis], first);
  part.axes[axis].extent = count;
  if (const int k = plan.rules_of(axis); k >= 0) {
    part.face.first[k] += first;
    if (k == plan.face.own) {
      part.face.gap_at = std::clamp<std::int64_t>(plan.face.gap_at - first, 0, count);
    }
  }
  simplify(part);
  return part;
}

}  // namespace stridefill::detail
