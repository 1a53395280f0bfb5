#include "kernels/host/memory/shuffles.hpp"

#include <algorithm>

#include "kernels/host/memory/prefetch.hpp"
#include "kernels/host/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/host/memory/shuffles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

// These targets only imitate vectors, so the callers' scalar loops are faster.
Transpose transpose_on_target(int64_t /*size*/) { return nullptr; }
ShuffleRow shuffle_on_target(Shuffle /*order*/, int64_t /*size*/, const Planes& /*planes*/) {
  return nullptr;
}

#else

namespace hn = hwy::HWY_NAMESPACE;

/// Wider vectors would need shuffles that cross more of their 16-byte parts, which cost as much as
/// they save.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
constexpr int vector_bytes = 32;
#else
constexpr int vector_bytes = 16;
#endif

template <class T>
using Tag = hn::CappedTag<T, vector_bytes / sizeof(T)>;

template <class T>
HWY_INLINE hn::VFromD<Tag<T> > load_lanes(const Byte* from) {
  return hn::BitCast(Tag<T>(), hn::LoadU(Tag<Byte>(), from));
}

template <class V>
HWY_INLINE void store_lanes(V vector, Byte* to) {
  hn::StoreU(hn::BitCast(Tag<Byte>(), vector), Tag<Byte>(), to);
}

/// Sixteen bytes from `first`, followed in a vector of 32 by sixteen from `second`.
HWY_INLINE hn::VFromD<Tag<Byte> > load_columns(const Byte* first,
                                               [[maybe_unused]] const Byte* second) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  const hn::Half<Tag<Byte> > half;
  return hn::Combine(Tag<Byte>(), hn::LoadU(half, second), hn::LoadU(half, first));
#else
  return hn::LoadU(Tag<Byte>(), first);
#endif
}

/// Stores what `load_columns` would load.
HWY_INLINE void store_columns(hn::VFromD<Tag<Byte> > vector, Byte* first,
                              [[maybe_unused]] Byte* second) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  const hn::Half<Tag<Byte> > half;
  hn::StoreU(hn::LowerHalf(half, vector), half, first);
  hn::StoreU(hn::UpperHalf(half, vector), half, second);
#else
  hn::StoreU(vector, Tag<Byte>(), first);
#endif
}

/// Transposes a square of `side` by `side` elements in each 16-byte part of `side` vectors.
/// A round interleaves vector `i` with vector `i + side / 2`, which rotates the bits of each
/// element's (vector, lane) number by one. After log2(side) rounds the two have changed places.
/// Vector `i` comes from `take(i)`, and goes to `put(i, vector)`.
template <class T, class Take, class Put>
HWY_INLINE void transpose_squares(const Take& take, const Put& put) {
  constexpr int side = transposed_bytes / sizeof(T);
  const Tag<T> d;
  // Some targets allow no array of vectors. The compiler keeps these bytes in registers.
  Byte held[2][side][vector_bytes];
  HWY_UNROLL(16)
  for (int i = 0; i < side; ++i) store_lanes(take(i), held[0][i]);
  constexpr int rounds = __builtin_ctz(side);
  HWY_UNROLL(4)
  for (int round = 0; round < rounds; ++round) {
    HWY_UNROLL(8)
    for (int i = 0; i < side / 2; ++i) {
      const auto a = load_lanes<T>(held[round % 2][i]);
      const auto b = load_lanes<T>(held[round % 2][i + side / 2]);
      store_lanes(hn::InterleaveLower(d, a, b), held[1 - round % 2][2 * i]);
      store_lanes(hn::InterleaveUpper(d, a, b), held[1 - round % 2][2 * i + 1]);
    }
  }
  HWY_UNROLL(16)
  for (int i = 0; i < side; ++i) put(i, load_lanes<Byte>(held[rounds % 2][i]));
}

/// Turns 16 bytes of as many columns as a vector has lanes into rows. `column(i)` finds them.
template <class T, class Column>
HWY_INLINE void columns_to_rows(Byte* rows, int64_t pitch, const Column& column) {
  constexpr int second = vector_bytes > transposed_bytes ? transposed_bytes / sizeof(T) : 0;
  transpose_squares<T>([&](int i) HWY_ATTR { return load_columns(column(i), column(i + second)); },
                       [&](int i, auto row) HWY_ATTR { store_lanes(row, rows + i * pitch); });
}

template <class T>
void transpose(Byte* rows, const Byte* from, const int64_t* columns, int64_t width,
               int64_t height) {
  constexpr int64_t size = sizeof(T);
  constexpr int64_t lanes = vector_bytes / size;
  constexpr int64_t side = transposed_bytes / size;
  const int64_t pitch = width * size;
  // The last columns go first. Where they do not fill a vector, it spills into the next row's
  // start, which is then still to be written.
  for (int64_t x = (width - 1) / lanes * lanes; x >= 0; x -= lanes) {
    const Byte* starts[lanes];
    if (x + lanes <= width) {
      for (int64_t i = 0; i < lanes; ++i) starts[i] = from + columns[x + i];
    } else {
      for (int64_t i = 0; i < lanes; ++i) starts[i] = from + columns[std::min(x + i, width - 1)];
    }
    for (int64_t next = 0; next < height; next += side) {
      const int64_t y = std::min(next, height - side);  // The last square overlaps the one before.
      columns_to_rows<T>(rows + y * pitch + x * size, pitch,
                         [&](int i) { return starts[i] + y * size; });
    }
  }
}

template <class T>
void reverse(Byte* to, const Byte* from, const Planes& /*planes*/, int64_t count) {
  constexpr int64_t size = sizeof(T);
  int64_t i = 0;
  for (; i + vector_bytes <= count * size; i += vector_bytes) {
    const Byte* const lowest = from + size - vector_bytes - i;
    if constexpr (size == 1) {  // Highway 1.0 reverses no bytes, but pairs of them.
      const auto pairs = hn::Reverse(Tag<std::uint16_t>(), load_lanes<std::uint16_t>(lowest));
      store_lanes(hn::Or(hn::ShiftLeft<8>(pairs), hn::ShiftRight<8>(pairs)), to + i);
    } else {
      store_lanes(hn::Reverse(Tag<T>(), load_lanes<T>(lowest)), to + i);
    }
  }
  for (; i < count * size; i += size) store(to + i, load<T>(from - i));
}

template <class T>
void broadcast(Byte* to, const Byte* from, const Planes& /*planes*/, int64_t count) {
  constexpr int64_t size = sizeof(T);
  const T element = load<T>(from);
  const auto vector = hn::Set(Tag<T>(), element);
  int64_t i = 0;
  for (; i + vector_bytes <= count * size; i += vector_bytes) store_lanes(vector, to + i);
  for (; i < count * size; i += size) store(to + i, element);
}

template <class T, int Count>
void join_planes(Byte* to, const Byte* from, const Planes& sides, int64_t count) {
  const int64_t pitch = sides.pitch;
  constexpr int64_t size = sizeof(T);
  const Tag<T> d;
  int64_t i = 0;
  for (; i + vector_bytes <= count * size; i += vector_bytes) {
    const auto plane = [&](int k) HWY_ATTR { return load_lanes<T>(from + k * pitch + i); };
    T* const joined = reinterpret_cast<T*>(to + Count * i);
    if constexpr (Count == 2) hn::StoreInterleaved2(plane(0), plane(1), d, joined);
    if constexpr (Count == 3) hn::StoreInterleaved3(plane(0), plane(1), plane(2), d, joined);
    if constexpr (Count == 4) {
      hn::StoreInterleaved4(plane(0), plane(1), plane(2), plane(3), d, joined);
    }
  }
  for (; i < count * size; i += size) {
    for (int k = 0; k < Count; ++k) {
      store(to + Count * i + k * size, load<T>(from + k * pitch + i));
    }
  }
}

template <class T, int Count>
void split_planes(Byte* to, const Byte* from, const Planes& sides, int64_t count) {
  const int64_t pitch = sides.pitch;
  constexpr int64_t size = sizeof(T);
  const Tag<T> d;
  int64_t i = 0;
  for (; i + vector_bytes <= count * size; i += vector_bytes) {
    const T* const joined = reinterpret_cast<const T*>(from + Count * i);
    auto x = hn::Zero(d);
    auto y = x;
    auto z = x;
    auto w = x;
    if constexpr (Count == 2) hn::LoadInterleaved2(d, joined, x, y);
    if constexpr (Count == 3) hn::LoadInterleaved3(d, joined, x, y, z);
    if constexpr (Count == 4) hn::LoadInterleaved4(d, joined, x, y, z, w);
    store_lanes(x, to + i);
    store_lanes(y, to + pitch + i);
    if (Count > 2) store_lanes(z, to + 2 * pitch + i);
    if (Count > 3) store_lanes(w, to + 3 * pitch + i);
  }
  for (; i < count * size; i += size) {
    for (int k = 0; k < Count; ++k) {
      store(to + k * pitch + i, load<T>(from + Count * i + k * size));
    }
  }
}

/// Calls `copy(plane, x)` for each box of `Fields` planes by `Records` records. The last planes
/// overlap those before. Returns how many records it has covered.
/// Each turn starts with `look_ahead(first, end)`, for the records of the next.
template <class T, int64_t Fields, int64_t Records, class LookAhead, class Copy>
HWY_INLINE int64_t for_each_box(int64_t planes, int64_t count, const LookAhead& look_ahead,
                                const Copy& copy) {
  constexpr int64_t turn = plane_turn_bytes / sizeof(T);
  static_assert(turn % Records == 0);
  const int64_t covered = count / Records * Records;
  for (int64_t first = 0; first < covered; first += turn) {
    const int64_t end = std::min(first + turn, covered);
    look_ahead(end, end + turn);
    for (int64_t next = 0; next < planes; next += Fields) {
      const int64_t plane = std::min(next, planes - Fields);
      for (int64_t x = first; x < end; x += Records) copy(plane, x);
    }
  }
  return covered;
}

/// Joins planes by transposing. Records shorter than a vector get half of one.
template <class T>
void join_many_planes(Byte* to, const Byte* from, const Planes& sides, int64_t count) {
  const int64_t planes = sides.count;
  const int64_t pitch = sides.pitch;
  constexpr int64_t size = sizeof(T);
  constexpr int64_t lanes = vector_bytes / size;
  constexpr int64_t side = transposed_bytes / size;
  const int64_t record = sides.record;
  const auto by_vectors = [&](int64_t plane, int64_t x) HWY_ATTR {
    const Byte* const columns = from + plane * pitch + x * size;
    columns_to_rows<T>(to + x * record + plane * size, record,
                       [&](int i) { return columns + i * pitch; });
  };
  const auto by_halves = [&](int64_t plane, int64_t x) HWY_ATTR {
    const Byte* const columns = from + plane * pitch + x * size;
    Byte* const records = to + x * record + plane * size;
    transpose_squares<T>([&](int i) HWY_ATTR { return load_lanes<Byte>(columns + i * pitch); },
                         [&](int i, auto fields) HWY_ATTR {
                           store_columns(fields, records + i * record,
                                         records + (i + side) * record);
                         });
  };
  // A turn writes its records out of order, and the hardware does not prefetch for that.
  const auto look_ahead = [&](int64_t first, int64_t end) {
    for (int64_t i = first * record; i < end * record; i += cache_line) {
      prefetch<for_writing>(address_of(to) + i);
    }
  };
  int64_t x = lanes == side || planes >= lanes
                  ? for_each_box<T, lanes, side>(planes, count, look_ahead, by_vectors)
                  : for_each_box<T, side, lanes>(planes, count, look_ahead, by_halves);
  for (; x < count; ++x) {
    for (int64_t k = 0; k < planes; ++k) {
      store(to + x * record + k * size, load<T>(from + k * pitch + x * size));
    }
  }
}

template <class T>
void split_many_planes(Byte* to, const Byte* from, const Planes& sides, int64_t count) {
  const int64_t planes = sides.count;
  const int64_t pitch = sides.pitch;
  constexpr int64_t size = sizeof(T);
  const int64_t record = sides.record;
  const auto by_vectors = [&](int64_t plane, int64_t x) HWY_ATTR {
    const Byte* const fields = from + x * record + plane * size;
    columns_to_rows<T>(to + plane * pitch + x * size, pitch,
                       [&](int i) { return fields + i * record; });
  };
  int64_t x = for_each_box<T, transposed_bytes / size, vector_bytes / size>(
      planes, count, [](int64_t, int64_t) {}, by_vectors);
  for (; x < count; ++x) {
    for (int64_t k = 0; k < planes; ++k) {
      store(to + k * pitch + x * size, load<T>(from + x * record + k * size));
    }
  }
}

template <class T>
ShuffleRow shuffle_of(Shuffle order, const Planes& sides) {
  const int64_t planes = sides.count;
  const bool transposes = planes > most_planes || sides.record != planes * int64_t{sizeof(T)};
  switch (order) {
    case Shuffle::none:
    case Shuffle::fields:
    case Shuffle::pairs:
      break;
    case Shuffle::reversed:
      return reverse<T>;
    case Shuffle::broadcast:
      return broadcast<T>;
    case Shuffle::from_planes:
      if (transposes) return join_many_planes<T>;
      if (planes == 2) return join_planes<T, 2>;
      return planes == 3 ? join_planes<T, 3> : join_planes<T, 4>;
    case Shuffle::to_planes:
      if (transposes) return split_many_planes<T>;
      if (planes == 2) return split_planes<T, 2>;
      return planes == 3 ? split_planes<T, 3> : split_planes<T, 4>;
  }
  return nullptr;
}

Transpose transpose_on_target(int64_t size) {
  if (size == 1) return transpose<std::uint8_t>;
  if (size == 2) return transpose<std::uint16_t>;
  if (size == 4) return transpose<std::uint32_t>;
  return size == 8 ? transpose<uint64_t> : nullptr;
}

ShuffleRow shuffle_on_target(Shuffle order, int64_t size, const Planes& planes) {
  if (size == 1) return shuffle_of<std::uint8_t>(order, planes);
  if (size == 2) return shuffle_of<std::uint16_t>(order, planes);
  if (size == 4) return shuffle_of<std::uint32_t>(order, planes);
  return size == 8 ? shuffle_of<uint64_t>(order, planes) : nullptr;
}

#endif

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridefill::detail::host {

HWY_EXPORT(transpose_on_target);
HWY_EXPORT(shuffle_on_target);

Transpose transpose_for(int64_t size) noexcept {
  return HWY_DYNAMIC_DISPATCH(transpose_on_target)(size);
}

ShuffleRow shuffle_for(Shuffle order, int64_t size, const Planes& planes) noexcept {
  return HWY_DYNAMIC_DISPATCH(shuffle_on_target)(order, size, planes);
}

}  // namespace stridefill::detail::host
#endif
