/// \file
/// Looking for an index that is out of range, before anything is written.
#pragma once

#include <cstdint>
#include <optional>

#include "core/plan/plan.hpp"

namespace stridefill::detail::host {

/// The index list of a plan. Two plans of one call have the same.
struct ListToCheck {
  explicit ListToCheck(const Plan& plan) noexcept;

  std::int64_t address;
  std::int64_t count = 1;
  std::int64_t stride;  ///< In bytes, and above 0.
};

/// Whether any of the list's indices from `begin` up to `end` is out of range.
bool has_stray_index(const Plan& plan, std::int64_t begin, std::int64_t end) noexcept;

/// The first such index in the whole list, as a signed number.
std::optional<std::int64_t> first_stray_index(const Plan& plan) noexcept;

}  // namespace stridefill::detail::host
