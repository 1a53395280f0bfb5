/// \file
/// The kernel for contiguous rows under a byte mask, or of an identity: each item is an aligned
/// vector of elements. One that is wholly selected gets one wide store.
#pragma once

#include "kernels/kokkos/cursor.hpp"

namespace stridefill::detail::grid {

template <int Width, int Lanes>
struct Vectors {
  static constexpr int size = Width / Lanes;
  static constexpr uint32_t all = (1U << Lanes) - 1;
  using Vector = Word<Width>;
  using Lane = Word<size>;

  /// An item, moved back to where its vector starts.
  struct Item {
    KOKKOS_FORCEINLINE_FUNCTION Item(const Job& job, const Cursor& cursor, int ahead)
        : dst(cursor.at.dst + ahead * job.walk.dst),
          lead(static_cast<int>(dst & (Width - 1)) / size) {
      dst -= lead * size;
      const int first = static_cast<int>((cursor.column + ahead * job.column_step) * Lanes) - lead;
      const int left = static_cast<int>(job.length) - first;
      inside = ahead >= cursor.count || left <= 0 ? 0 : left < Lanes ? (1U << left) - 1 : all;
      if (first < 0) inside &= all << lead;
    }

    int64_t dst;
    int lead;         ///< Lanes by which the row starts after a vector does.
    uint32_t inside;  ///< The lanes that lie in the row.
  };

  /// `lane` need not be a constant: parts are chosen by masking, so that they stay in registers.
  KOKKOS_FORCEINLINE_FUNCTION static Lane extract(const Vector& vector, int lane) {
    Lane result{};
    STRIDEFILL_UNROLL
    for (int i = 0; i < Vector::count; ++i) {
      const bool wanted = i / Lane::count == lane * size / (4 * Lane::count);
      result.parts[i % Lane::count] |= vector.parts[i] & (wanted ? ~0U : 0U);
    }
    result.parts[0] >>= lane * size % 4 * 8;
    return result;
  }

  /// Loads the lanes of `wanted` only; the others are 0.
  template <int Bytes>
  KOKKOS_FORCEINLINE_FUNCTION static Word<Bytes * Lanes> gather(int64_t address, uint32_t wanted) {
    Word<Bytes * Lanes> vector{};
    STRIDEFILL_UNROLL
    for (int lane = 0; lane < Lanes; ++lane) {
      if ((wanted >> lane & 1) == 0) continue;
      const Word<Bytes> word = load<Bytes>(address + lane * Bytes);
      vector.parts[lane * Bytes / 4] |= word.parts[0] << lane * Bytes % 4 * 8;
      if constexpr (Bytes == 8) vector.parts[2 * lane + 1] = word.parts[1];
    }
    return vector;
  }

  KOKKOS_FORCEINLINE_FUNCTION static uint32_t nonzero_bytes(const Word<Lanes>& mask) {
    uint32_t bits = 0;
    STRIDEFILL_UNROLL
    for (int i = 0; i < Word<Lanes>::count; ++i) {
      const uint32_t tops =
          (((mask.parts[i] & 0x7F7F7F7FU) + 0x7F7F7F7FU) | mask.parts[i]) & 0x80808080U;
      bits |= tops * 0x00204081U >> 28 << 4 * i;
    }
    return bits;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void keep_lanes(Vector& vector, uint32_t kept) {
    STRIDEFILL_UNROLL
    for (int byte = 0; byte < Width; byte += size < 4 ? size : 4) {
      constexpr uint32_t ones = size < 4 ? (1U << 8 * (size % 4)) - 1 : ~0U;
      if ((kept >> byte / size & 1) == 0) vector.parts[byte / 4] &= ~(ones << byte % 4 * 8);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void store_lanes(int64_t dst, const Vector& vector,
                                                      uint32_t bits) {
    if (bits == all) return store(dst, vector);
    if (bits == 0) return;
    STRIDEFILL_UNROLL
    for (int lane = 0; lane < Lanes; ++lane) {
      if ((bits >> lane & 1) != 0) store(dst + lane * size, extract(vector, lane));
    }
  }

  /// The warp stores all its vectors together, neighbouring threads taking neighbouring elements.
  /// Each sector is then written once, not once for every lane.
  template <bool Uniform>
  KOKKOS_FORCEINLINE_FUNCTION static void store_as_warp(int64_t dst, const Vector& vector,
                                                        uint32_t bits) {
    const auto address = static_cast<uint64_t>(dst);
    STRIDEFILL_UNROLL
    for (int round = 0; round < Lanes; ++round) {
      const int element = round * Warp::size() + Warp::lane();
      const int owner = element / Lanes;
      const int lane = element % Lanes;
      const uint32_t low = Warp::read_from(owner, static_cast<uint32_t>(address));
      const uint32_t high = Warp::read_from(owner, static_cast<uint32_t>(address >> 32));
      Vector theirs = vector;
      STRIDEFILL_UNROLL
      for (int i = 0; i < Vector::count; ++i) {
        if (!Uniform) theirs.parts[i] = Warp::read_from(owner, vector.parts[i]);
      }
      if ((Warp::read_from(owner, bits) >> lane & 1) != 0) {
        store(
            static_cast<int64_t>(uint64_t{high} << 32 | (low + static_cast<uint32_t>(lane * size))),
            extract(theirs, Uniform ? 0 : lane));
      }
    }
  }

  template <bool Copies>
  KOKKOS_FORCEINLINE_FUNCTION static void masked(const Job& job, const uint32_t* pattern,
                                                 Cursor cursor) {
    // Loads in flight for each thread, against its registers.
    constexpr int depth = 4;
    const Vector value = Copies ? Vector{} : pattern_word<Width>(job, pattern, 0);
    // The whole warp stays in this loop, for the vote.
    STRIDEFILL_NO_UNROLL
    for (uint32_t done = 0; done < job.per_thread; done += depth) {
      Word<Lanes> masks[depth];
      STRIDEFILL_UNROLL
      for (int k = 0; k < depth; ++k) {
        const Item item(job, cursor, k);
        const int64_t mask = cursor.at.selector + k * job.walk.selector - item.lead;
        masks[k] = item.inside == all ? load<Lanes>(mask) : gather<1>(mask, item.inside);
      }
      uint32_t bits[depth];
      Vector vectors[depth];
      STRIDEFILL_UNROLL
      for (int k = 0; k < depth; ++k) {
        const Item item(job, cursor, k);
        bits[k] = nonzero_bytes(masks[k]) ^ (job.inverted ? item.inside : 0);
        vectors[k] = value;
        if (Copies && bits[k] != 0) {
          const int64_t src = cursor.at.src + k * job.walk.src - item.lead * size;
          vectors[k] = item.inside == all ? load<Width>(src) : gather<size>(src, bits[k]);
        }
      }
      STRIDEFILL_UNROLL
      for (int k = 0; k < depth; ++k, cursor.step(job)) {
        const Item item(job, cursor, 0);
        if (Copies && job.zero_unselected) {
          keep_lanes(vectors[k], bits[k]);
          bits[k] = item.inside;
        }
        // Shuffles cost every thread; lane stores cost only the mixed ones.
        if (Lanes > 2 && 2 * Warp::count(bits[k] != 0 && bits[k] != all) > Warp::size()) {
          store_as_warp<!Copies>(item.dst, vectors[k], bits[k]);
        } else {
          store_lanes(item.dst, vectors[k], bits[k]);
        }
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void identity(const Job& job, const uint32_t* pattern,
                                                   Cursor cursor) {
    const Vector value = pattern_word<Width>(job, pattern, 0);
    STRIDEFILL_NO_UNROLL
    for (; cursor.count > 0; cursor.step(job)) {
      const Item item(job, cursor, 0);
      // The lane of the diagonal, if the vector were long enough to reach it.
      const int64_t diagonal = item.lead - cursor.at.selector * job.diagonal_step;
      const uint32_t before = diagonal <= 0 ? 0 : diagonal < Lanes ? (1U << diagonal) - 1 : all;
      const uint32_t on = diagonal >= 0 && diagonal < Lanes ? before + 1 : 0;
      const uint32_t off = (is_written(job, -job.diagonal_step) ? before : 0) |
                           (is_written(job, job.diagonal_step) ? ~(before | on) : 0);
      store_lanes(item.dst, value, off & item.inside);
      if ((on & item.inside) != 0) {
        store(item.dst + diagonal * size, pattern_word<size>(job, pattern + job.pattern_words, 0));
      }
    }
  }
};

}  // namespace stridefill::detail::grid
