/// \file
/// One short run, moved by code that is compiled for its size.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "kernels/host/kernel_choice.hpp"
#include "kernels/host/memory/bytes.hpp"

namespace stridefill::detail::host {

/// Calls `use` with the run's size as a constant, or with 0 for an uncommon one.
template <class Use>
auto with_size(std::int64_t run, Use use) {
  switch (run) {
    case 1:
      return use(std::integral_constant<int, 1>{});
    case 2:
      return use(std::integral_constant<int, 2>{});
    case 3:
      return use(std::integral_constant<int, 3>{});
    case 4:
      return use(std::integral_constant<int, 4>{});
    case 6:
      return use(std::integral_constant<int, 6>{});
    case 8:
      return use(std::integral_constant<int, 8>{});
    case 12:
      return use(std::integral_constant<int, 12>{});
    case 16:
      return use(std::integral_constant<int, 16>{});
    case 24:
      return use(std::integral_constant<int, 24>{});
    default:
      return use(std::integral_constant<int, 0>{});
  }
}

/// A `Size` above `longest_short_run` stands for any length from half of it on.
template <int Size>
[[gnu::always_inline]] inline void move_run(Byte* to, const Byte* from, std::int64_t run) noexcept {
  if constexpr (Size == 0) {
    if (run > longest_short_run) __builtin_unreachable();
    move_few(to, from, run);
  } else if constexpr (Size > longest_short_run) {
    move_ends<Size / 2>(to, from, run);
  } else {
    move_bytes<Size>(to, from);
  }
}

/// A run's worth of a value. As a local, it stays in registers whatever the stores alias.
template <int Size>
struct RunValueOf {
  RunValueOf(const Plan& plan, const Byte* value) noexcept {
    for (std::int64_t i = 0; i < plan.run; i += plan.period) {
      if (plan.period <= longest_short_run)
        move_few(bytes + i, value, plan.period);
      else
        std::copy_n(value, plan.period, bytes + i);
    }
  }
  Byte bytes[std::max<std::int64_t>(Size, 2 * longest_short_run)] = {};
};
using RunValue = RunValueOf<0>;

}  // namespace stridefill::detail::host
