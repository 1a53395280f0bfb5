/// \file
/// A *copier* copies one run and flips its signs: `copier(to, from, signs)`. There is a type for
/// each class of lengths, so that a loop over runs has no branch on the length. `to` may equal
/// `from`. No byte outside the run is touched, and no aligned element of up to 8 bytes is stored in
/// parts.
#pragma once

#include <cstdint>

#include "kernels/host/cpu.hpp"
#include "kernels/host/memory/bytes.hpp"
#include "kernels/host/memory/signs.hpp"

namespace stridefill::detail::host {

using SixteenBytes [[gnu::vector_size(16)]] = std::uint64_t;

/// Loads a `T` and flips its signs.
template <class T>
[[gnu::always_inline]] inline T load_flipped(const Byte* from, Signs signs) noexcept {
  if constexpr (sizeof(T) == sizeof(SixteenBytes)) {
    return load<T>(from) ^ SixteenBytes { signs.low, signs.high };
  } else {
    return static_cast<T>(load<T>(from) ^ signs.low);
  }
}

/// For runs of exactly one `T`.
template <class T>
struct OneMove {
  static constexpr std::int64_t bytes = sizeof(T);

  explicit OneMove(std::int64_t /*run*/ = sizeof(T)) noexcept {}

  [[gnu::always_inline]] void operator()(Byte* to, const Byte* from, Signs signs) const noexcept {
    store(to, load_flipped<T>(from, signs));
  }
};

/// For runs of one to two `T`: a move at each end. The two may overlap.
template <class T>
struct TwoMoves {
  std::int64_t run;

  [[gnu::always_inline]] void operator()(Byte* to, const Byte* from, Signs signs) const noexcept {
    const std::int64_t last = run - std::int64_t{sizeof(T)};
    const T head = load_flipped<T>(from, signs);
    const T tail = load_flipped<T>(from + last, signs);
    store(to, head);
    store(to + last, tail);
  }
};

/// For runs of 32 to 64 bytes: two moves at each end.
struct FourMoves {
  std::int64_t run;

  [[gnu::always_inline]] void operator()(Byte* to, const Byte* from, Signs signs) const noexcept {
    const SixteenBytes third = load_flipped<SixteenBytes>(from + run - 32, signs);
    const SixteenBytes fourth = load_flipped<SixteenBytes>(from + run - 16, signs);
    TwoMoves<SixteenBytes>{32}(to, from, signs);
    store(to + run - 32, third);
    store(to + run - 16, fourth);
  }
};

/// Calls `use` with the copier for runs of 1 to 64 bytes.
template <class Use>
[[gnu::always_inline]] inline auto with_copier(std::int64_t run, Use&& use) {
  if (run >= 16) {
    if (run > 32) return use(FourMoves{run});
    return run == 16 ? use(OneMove<SixteenBytes>()) : use(TwoMoves<SixteenBytes>{run});
  }
  if (run >= 8) return run == 8 ? use(OneMove<std::uint64_t>()) : use(TwoMoves<std::uint64_t>{run});
  if (run >= 4) return run == 4 ? use(OneMove<std::uint32_t>()) : use(TwoMoves<std::uint32_t>{run});
  if (run >= 2) return run == 2 ? use(OneMove<std::uint16_t>()) : use(TwoMoves<std::uint16_t>{run});
  return use(OneMove<std::uint8_t>());
}

/// Copies 0 to 64 bytes, which may begin and end within an element.
[[gnu::always_inline]] inline void copy_few(Byte* to, const Byte* from, std::int64_t n,
                                            Signs signs) noexcept {
  if (!signs.any()) return move_few(to, from, n);
  std::int64_t i = 0;
  for (; i + 16 <= n; i += 16) OneMove<SixteenBytes>()(to + i, from + i, signs);
  const auto move_part = [&](auto part) {
    if (((n - i) & std::int64_t{sizeof part}) == 0) return;
    OneMove<decltype(part)>()(to + i, from + i, signs.from(i));
    i += std::int64_t{sizeof part};
  };
  move_part(std::uint64_t{});
  move_part(std::uint32_t{});
  move_part(std::uint16_t{});
  move_part(std::uint8_t{});
}

}  // namespace stridefill::detail::host
