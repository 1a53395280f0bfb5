#pragma once

#include <Kokkos_Core.hpp>

#include <array>
#include <string>

#include "core/plan/plan.hpp"

namespace stridefill::detail {

/// The name that Kokkos Tools see: "stridefill::fill", or "stridefill::batch" for null.
/// They are made once, since a call may not allocate.
inline const std::string& label_of(const Operation* operation) {
  constexpr std::size_t batch = operation_count;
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

/// Kokkos 5.2's `parallel_for` copies its label, so unless a tool looks at it, it gets one that is
/// short enough to need no allocation.
inline const std::string& launch_label_of(const Operation* operation) {
  static const std::string short_label = "stridefill";
  return Kokkos::Tools::profileLibraryLoaded() ? label_of(operation) : short_label;
}

/// Kokkos's own label for a fence is a string that it allocates each time. Kokkos 3.4 takes none.
template <class Space>
auto fence_without_allocating(const Space& space, int /*preferred*/)
    -> decltype(space.fence(std::string())) {
  space.fence("stridefill");
}
template <class Space>
void fence_without_allocating(const Space& space, long /*otherwise*/) {
  space.fence();
}

}  // namespace stridefill::detail
