/// \file
/// The kernel for long contiguous rows under a mask, or of an identity. A warp takes a strip
/// of neighbouring vectors. It stores them whole where it can. If over a quarter are mixed, it
/// votes to deal the strip's elements to its threads in turn, so that each sector is still written
/// once.
#pragma once

#include "kernels/kokkos/selected.hpp"

namespace stridefill::detail::grid {

// Offsets within a warp's strips have 32 bits on purpose.
// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result)
template <class Warp, int Width, int Lanes, int MaskBytes>
class Vectors {
 public:
  /// `selector_step` is from one element of a row to the next.
  KOKKOS_FORCEINLINE_FUNCTION Vectors(const Job& job, const Cursor& cursor, int selector_step)
      : thread_(static_cast<int>(cursor.column % warp)) {
    const auto lead =
        (static_cast<uint32_t>(cursor.at.dst) - cursor.column * Width) & job.lead_mask;
    const int back = thread_ * Lanes + static_cast<int>(lead) / size;
    at_ = {cursor.at.dst - back * size, cursor.at.selector - back * selector_step,
           cursor.at.src - back * size};
    const int first = static_cast<int>(cursor.column) * Lanes - back;
    begin_ = -first;
    end_ = smaller(static_cast<int>(job.length) - first, cursor.count * strip);
  }

  template <bool Copies>
  KOKKOS_FORCEINLINE_FUNCTION void masked(const Job& job, const uint32_t* pattern) {
    // Strips whose loads are in flight together, against the registers that they take.
    constexpr int depth = Lanes == 16 || mask_width > 16 ? 2 : 4;
    const Vector value = Copies ? Vector{} : pattern_word<Width>(job, pattern, 0);
    STRIDEFILL_NO_UNROLL
    for (; end_ > 0; advance(depth * strip, MaskBytes)) {
      uint32_t turns = write_vectors<Copies, depth>(job, value) & turns_in_row();
      Offsets at{at_.dst + thread_ * size, at_.selector + thread_ * MaskBytes,
                 at_.src + thread_ * size};
      constexpr Offsets step{warp * size, warp * MaskBytes, warp * size};
      STRIDEFILL_NO_UNROLL
      for (; turns != 0; turns >>= words_deep) {
        write_selected<Copies>(job, MaskBytes, turns, at, step, extract(value, 0));
        at = moved(at, step, words_deep);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void identity(const Job& job, const uint32_t* pattern) {
    const Vector value = pattern_word<Width>(job, pattern, 0);
    STRIDEFILL_NO_UNROLL
    for (; end_ > 0; advance(strip, job.diagonal_step)) {
      const int64_t to_diagonal = -at_.selector * job.diagonal_step;
      if (is_whole(0) && (to_diagonal < 0 || to_diagonal >= strip)) {
        if (is_written(&job, at_.selector)) store(at_.dst + thread_ * Width, value);
        continue;
      }
      const Lane diagonal = pattern_word<size>(job, pattern + job.pattern_parts, 0);
      STRIDEFILL_NO_UNROLL
      for (int i = thread_; i < smaller(end_, strip); i += warp) {
        const int64_t distance = at_.selector + i * job.diagonal_step;
        if (i < begin_ || !is_written(&job, distance)) continue;
        store(at_.dst + i * size, distance == 0 ? Lane(diagonal) : extract(value, 0));
      }
    }
  }

 private:
  static constexpr int size = Width / Lanes;
  static constexpr int warp = 1 << Warp::shift;
  static constexpr int strip = warp * Lanes;
  static constexpr uint32_t all = (1U << Lanes) - 1;
  static constexpr int mask_width = Lanes * MaskBytes;
  using Vector = Word<Width>;
  using Mask = Word<mask_width>;
  using Lane = Word<size>;

  KOKKOS_FORCEINLINE_FUNCTION static Lane extract(const Vector& vector, int lane) {
    Lane result{{vector.parts[lane * size / 4] >> lane * size % 4 * 8}};
    if constexpr (size == 8) result.parts[1] = vector.parts[2 * lane + 1];
    return result;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Mask load_mask(int64_t address) {
    if constexpr (mask_width <= 16) {
      return load<mask_width>(address);
    } else {
      const Word<16> halves[] = {load<16>(address), load<16>(address + 16)};
      Mask mask;
      STRIDEFILL_UNROLL
      for (int i = 0; i < 8; ++i) mask.parts[i] = halves[i / 4].parts[i % 4];
      return mask;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void keep_lanes(Vector& vector, uint32_t kept) {
    STRIDEFILL_UNROLL
    for (int byte = 0; byte < Width; byte += size < 4 ? size : 4) {
      constexpr uint32_t ones = size < 4 ? (1U << 8 * (size % 4)) - 1 : ~0U;
      if ((kept >> byte / size & 1) == 0) vector.parts[byte / 4] &= ~(ones << byte % 4 * 8);
    }
  }

  /// `Uniform` says that every lane holds the same element.
  template <bool Uniform>
  KOKKOS_FORCEINLINE_FUNCTION static void store_lanes(int64_t dst, const Vector& vector,
                                                      uint32_t bits) {
    if (bits == all) return store(dst, vector);
    if constexpr (Uniform && Lanes > 4) {
      // Mixed vectors are few here, and mostly have few lanes selected.
      STRIDEFILL_NO_UNROLL
      for (; bits != 0; bits &= ~(1U << (bit_width(bits) - 1))) {
        store(dst + (bit_width(bits) - 1) * size, extract(vector, 0));
      }
    } else if (bits != 0) {
      STRIDEFILL_UNROLL
      for (int lane = 0; lane < Lanes; ++lane) {
        if ((bits >> lane & 1) != 0) store(dst + lane * size, extract(vector, lane));
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void advance(int elements, int selector_step) {
    at_ = moved(at_, {size, selector_step, size}, elements);
    begin_ -= elements;
    end_ -= elements;
  }

  /// Whether the `k`th strip from here lies within the row.
  KOKKOS_FORCEINLINE_FUNCTION bool is_whole(int k) const {
    return (k > 0 || begin_ <= 0) && (k + 1) * strip <= end_;
  }

  /// Bit `turn` says whether this thread's element of that turn lies within the row.
  KOKKOS_FORCEINLINE_FUNCTION uint32_t turns_in_row() const {
    const int turns = (end_ - thread_ + warp - 1) >> Warp::shift;
    return (turns < 32 ? (1U << turns) - 1 : ~0U) & (thread_ < begin_ ? ~1U : ~0U);
  }

  /// Writes those of the next strips that suit vectors. Returns a bit for each turn of the others.
  template <bool Copies, int Depth>
  KOKKOS_FORCEINLINE_FUNCTION uint32_t write_vectors(const Job& job, const Vector& value) const {
    Mask masks[Depth];
    STRIDEFILL_UNROLL
    for (int k = 0; k < Depth; ++k) {
      const int64_t mask = at_.selector + thread_ * mask_width;
      masks[k] = is_whole(k) ? load_mask(mask + k * strip * MaskBytes) : Mask{};
    }
    const int64_t dst = at_.dst + thread_ * Width;
    const bool zeroes = Copies && job.zero_unselected;
    uint32_t turns = 0;
    uint32_t bits[Depth];
    Vector vectors[Depth];
    STRIDEFILL_UNROLL
    for (int k = 0; k < Depth; ++k) {
      bits[k] = nonzero_lanes(masks[k].parts, Lanes, MaskBytes) ^ (job.inverted ? all : 0);
      if (!is_whole(k) || (!zeroes && holds_for_many<Warp>(bits[k] != 0 && bits[k] != all))) {
        // A turn of small elements writes a lone sector or two, which the cache is slow to fill.
        if (size <= 2 && is_whole(k)) prefetch(dst + k * warp * Width);
        turns |= all << k * Lanes;
        bits[k] = 0;
      }
      const int64_t src = at_.src + thread_ * Width;
      vectors[k] = Copies && bits[k] != 0 ? load<Width>(src + k * warp * Width) : Vector(value);
    }
    STRIDEFILL_UNROLL
    for (int k = 0; k < Depth; ++k) {
      if (zeroes && is_whole(k)) {
        keep_lanes(vectors[k], bits[k]);
        bits[k] = all;
      }
      store_lanes<!Copies>(dst + k * warp * Width, vectors[k], bits[k]);
    }
    return turns;
  }

  int thread_;  ///< Within its warp.
  Offsets at_;  ///< Of the strip's first element, which may lie up to a sector before the row.
  int begin_;   ///< Elements from there to the start of the row.
  int end_;     ///< Likewise to its end, or to the end of this warp's strips.
};
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)

}  // namespace stridefill::detail::grid
