/// \file
/// Moves one short run, by code that is compiled for its class of lengths. A loop over runs then
/// has no branch on the length.
#pragma once

#include "kernels/host/memory/signs.hpp"
#include "kernels/host/tuning.hpp"

namespace stridefill::detail::host {

using SixteenBytes [[gnu::vector_size(16)]] = uint64_t;

/// Covers a run with `Moves` moves of a `T`. Half of them start at each end, and they may overlap:
/// 12 bytes are two moves of 8, at 0 and at 4. No byte outside the run is touched, and no aligned
/// element of up to 8 bytes is stored in parts.
template <class T, int Moves>
struct Copier {
  using Part = T;
  static constexpr int moves = Moves;
  static constexpr int64_t move_size = sizeof(T);

  /// A run in registers. A fill loads its value once, and stores it many times.
  struct Held {
    T parts[Moves];
  };

  [[gnu::always_inline]] Held load(const Byte* from, Signs signs = {}) const noexcept {
    T flips;
    if constexpr (sizeof(T) == sizeof(SixteenBytes)) {
      flips = T{signs.low, signs.high};
    } else {
      flips = static_cast<T>(signs.low);
    }
    Held held;
#pragma GCC unroll 4
    for (int i = 0; i < Moves; ++i) held.parts[i] = host::load<T>(from + offset(i)) ^ flips;
    return held;
  }

  [[gnu::always_inline]] void store(Byte* to, const Held& held) const noexcept {
#pragma GCC unroll 4
    for (int i = 0; i < Moves; ++i) host::store(to + offset(i), held.parts[i]);
  }

  /// Copies the run and flips its signs. `to` may equal `from`.
  [[gnu::always_inline]] void operator()(Byte* to, const Byte* from,
                                         Signs signs = {}) const noexcept {
    store(to, load(from, signs));
  }

  int64_t offset(int i) const noexcept {
    return 2 * i < Moves ? i * move_size : run - (Moves - i) * move_size;
  }

  int64_t run;
};

/// Calls `use` with the copier for runs of 1 to 64 bytes.
template <class Use>
[[gnu::always_inline]] inline auto with_copier(int64_t run, Use&& use) {
  const auto one_or_two = [&](auto part) {
    using T = decltype(part);
    return run == sizeof(T) ? use(Copier<T, 1>{run}) : use(Copier<T, 2>{run});
  };
  if (run > 32) return use(Copier<SixteenBytes, 4>{run});
  if (run >= 8) return run >= 16 ? one_or_two(SixteenBytes{}) : one_or_two(uint64_t{});
  if (run >= 2) return run >= 4 ? one_or_two(std::uint32_t{}) : one_or_two(std::uint16_t{});
  return use(Copier<std::uint8_t, 1>{run});
}

/// Copies a run of more than a cache line. Its stores are not aligned, so that no branch depends on
/// where a run lies.
struct LinesCopier {
  [[gnu::always_inline]] void operator()(Byte* to, const Byte* from) const noexcept {
    constexpr int64_t half = cache_line / 2;
    constexpr Copier<SixteenBytes, 2> copier{half};
    const int64_t last = run - half;
    for (int64_t i = 0; i < last; i += half) copier(to + i, from + i);
    copier(to + last, from + last);
  }

  int64_t run;
};

/// Copies 0 to 64 bytes, which may begin and end within an element.
[[gnu::always_inline]] inline void copy_few(Byte* to, const Byte* from, int64_t n,
                                            Signs signs) noexcept {
  if (!signs.any()) return move_few(to, from, n);
  int64_t i = 0;
  for (; i + 16 <= n; i += 16) Copier<SixteenBytes, 1>{16}(to + i, from + i, signs);
  const auto move_part = [&](auto part) {
    constexpr int64_t size = sizeof part;
    if (((n - i) & size) == 0) return;
    Copier<decltype(part), 1>{size}(to + i, from + i, signs.from(i));
    i += size;
  };
  move_part(uint64_t{});
  move_part(std::uint32_t{});
  move_part(std::uint16_t{});
  move_part(std::uint8_t{});
}

}  // namespace stridefill::detail::host
