/// \file
/// Any work that has a source, one run at a time.
#pragma once

#include "core/plan/plan.hpp"

namespace stridefill::detail::host {

/// Whether the plan is one that no tuned kernel takes.
inline bool needs_plain_copy(const Plan& plan) noexcept {
  return plan.work.what == what_source && (plan.work.which == which_all || plan.signs != nullptr);
}

void plain_copy(const Plan& plan, std::int64_t first, std::int64_t end) noexcept;

}  // namespace stridefill::detail::host
