#pragma once

#include <array>
#include <string>

#include "core/plan.hpp"

namespace stridefill::detail {

/// The name that Kokkos Tools see: "stridefill::fill", or "stridefill::batch" for null.
/// They are made once, since a call may not allocate.
inline const std::string& label_of(const Operation* operation) {
  constexpr std::size_t batch = static_cast<std::size_t>(Operation::fill_indexed) + 1;
  static const auto labels = [] {
    std::array<std::string, batch + 1> all;
    for (std::size_t i = 0; i <= batch; ++i) {
      all[i] =
          std::string("stridefill::") + (i < batch ? name_of(static_cast<Operation>(i)) : "batch");
    }
    return all;
  }();
  return labels[operation != nullptr ? static_cast<std::size_t>(*operation) : batch];
}

}  // namespace stridefill::detail
