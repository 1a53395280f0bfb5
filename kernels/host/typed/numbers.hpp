/// \file
/// Numbers in the host's memory, and the choice of a loop for their types.
#pragma once

#include <type_traits>

#include "kernels/arithmetic/elements.h"
#include "kernels/host/memory/bytes.hpp"

namespace stridefill::detail::host {

/// The unsigned integer that is as large as a `Number`.
template <int N>
using BitsOf = std::conditional_t<
    N <= number_bf16, std::uint16_t,
    std::conditional_t<N == number_f64 || N >= number_i64, std::uint64_t, std::uint32_t>>;

/// Calls `use` with the value, from `First` to `Last`, as a `std::integral_constant`.
template <int First, int Last, class Use>
auto with_constant([[maybe_unused]] int value, const Use& use) noexcept {
  if constexpr (First < Last) {
    if (value != First) return with_constant<First + 1, Last>(value, use);
  }
  return use(std::integral_constant<int, First>());
}

/// Returns `Loop<number, combine>::run` for a `combine` that reads the destination.
template <template <int, int> class Loop>
auto combining_loop(Numbers numbers) noexcept {
  return with_constant<number_f32, number_u64>(numbers.dst, [&](auto number) {
    return with_constant<combine_sum, combine_max>(numbers.combine, [](auto combine) {
      constexpr int given = decltype(number)::value;
      // Signed and unsigned integers have the same sums.
      constexpr bool is_signed_sum =
          decltype(combine)::value == combine_sum && (given == number_i32 || given == number_i64);
      constexpr int used = is_signed_sum ? given + 1 : given;
      return &Loop<used, decltype(combine)::value>::run;
    });
  });
}

}  // namespace stridefill::detail::host
