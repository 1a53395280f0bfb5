/// \file
/// Any work that has a source, one run at a time.
#pragma once

#include "core/plan/plan.hpp"

namespace stridefill::detail::host {

void plain_copy(const Plan& plan, std::int64_t first, std::int64_t end) noexcept;

}  // namespace stridefill::detail::host
