/// \file
/// Writes 64 short runs of a row under the bits of their mask. Only selected bytes are stored,
/// unless the plan may blend.

// Highway includes this file once for each instruction set.
#if defined(STRIDEFILL_BLOCK_WRITER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEFILL_BLOCK_WRITER_INL
#undef STRIDEFILL_BLOCK_WRITER_INL
#else
#define STRIDEFILL_BLOCK_WRITER_INL
#endif

#include "kernels/host/kernel_choice.hpp"
#include "kernels/host/mask/blender-inl.hpp"
#include "kernels/host/mask/mask_bits-inl.hpp"
#include "kernels/host/memory/loops.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

/// Masked stores over a row. Each vector holds as many whole runs as fit, so a value is always in
/// phase.
struct MaskedStores {
  int64_t runs = 0;     ///< In one vector; 0 where there are no such stores.
  int64_t bytes = 0;    ///< From one vector to the next.
  uint64_t starts = 0;  ///< A bit for the first byte of each run.
  uint64_t one_run = 0;

#if STRIDEFILL_MASKED_STORES
  /// Of `n` runs, those of `written` get the value, or the source where `selected` and else zeros.
  template <bool Copies, class Vector>
  HWY_INLINE void write(Vector value, uint64_t selected, uint64_t written, int64_t dst, int64_t src,
                        int64_t n, Lookahead ahead) const {
    const hn::ScalableTag<Byte> d;
    // Each run's bit goes to its first byte, and the product spreads it: for runs of 3 bytes,
    // 101 becomes 001 000 001, and then 111 000 111.
    const auto bytes_of = [&](uint64_t bits) HWY_ATTR {
      const uint64_t spread = _pdep_u64(bits, starts) * one_run;
      return hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&spread));
    };

    const bool filled = hwy::PopCount(written) >= fewest_runs_in_filled_block;
    for (int64_t i = 0; i < n; i += runs, dst += bytes, src += bytes) {
      if (filled) prefetch<for_writing>(dst + ahead.dst);
      if (Copies) {
        if (filled) prefetch<for_reading>(src + ahead.src);
        value = hn::MaskedLoad(bytes_of(selected >> i), d, at(src));
      }
      hn::BlendedStore(value, bytes_of(written >> i), d, at(dst));
    }
  }
#endif
};

/// Calls `write(bits, i)` for the whole blocks of `runs` under a contiguous mask, where `i` is a
/// block's first run, until it returns false. Returns how many runs have been written.
template <class Mask, class Write>
HWY_INLINE int64_t for_each_block(Block runs, bool inverted, const Write& write) {
  const uint64_t flip = inverted ? ~uint64_t{0} : 0;
  int64_t i = 0;
  for (; i + block_runs <= runs.count; i += block_runs) {
    const Byte* const mask = at(runs.selector + i * int64_t{sizeof(Mask)});
    if (!write(nonzero_bits_of_block<Mask>(mask) ^ flip, i)) break;
  }
  return i;
}

/// Contiguous elements of 1 or 2 bytes without masked stores. `value` holds a block's worth.
template <class Mask, class T, bool Copies>
int64_t write_small_elements(Block runs, const Byte* value, bool inverted, int64_t ahead) {
  constexpr int64_t size = sizeof(T);
  const T element = load<T>(value);
  return for_each_block<Mask>(runs, inverted, [&](uint64_t bits, int64_t i) HWY_ATTR {
    if (bits == 0) return true;
    Byte* const dst = at(runs.dst + i * size);
    const Byte* const src = Copies ? at(runs.src + i * size) : value;
    for (int64_t line = 0; line < size; ++line) {
      prefetch<for_writing>(address_of(dst) + ahead + line * cache_line);
    }
    // Adding the lowest set bit carries through the lowest stretch of ones: 0110 + 0010 = 1000.
    // If no bit is left in common, that stretch was the only one, and is moved as a whole.
    if (((bits + (bits & -bits)) & bits) == 0) {
      const auto length = static_cast<int64_t>(hwy::PopCount(bits));
      for (int64_t k = 0, x = size * lowest_bit(bits); k < size; ++k, x += length) {
        move_few(dst + x, src + x, length);
      }
      return true;
    }
    for (; bits != 0; bits &= bits - 1) {
      const int64_t x = size * lowest_bit(bits);
      store(dst + x, Copies ? load<T>(src + x) : element);
    }
    return true;
  });
}

/// The same by blending, under a mask of bytes. Those become the lanes' mask with no table.
template <class T, bool Copies>
int64_t blend_small_elements(Block runs, const Byte* value, bool inverted) {
  const hn::CappedTag<T, cache_line / sizeof(T)> d;
  const hn::Rebind<Byte, decltype(d)> bytes;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const auto filling = hn::Set(d, load<T>(value));
  const auto flip = hn::Eq(hn::Set(d, static_cast<T>(inverted)), hn::Set(d, T{1}));
  T* const dst = reinterpret_cast<T*>(at(runs.dst));
  const T* const src = reinterpret_cast<const T*>(at(runs.src));
  const auto mask_at = [&](int64_t i) HWY_ATTR {
    const auto mask = hn::LoadU(bytes, at(runs.selector + i));
    if constexpr (sizeof(T) == 1) {
      return mask;
    } else {
      return hn::PromoteTo(d, mask);
    }
  };
  return for_each_block<Byte>(runs, inverted, [&](uint64_t bits, int64_t first) HWY_ATTR {
    if (bits == 0) return true;
    HWY_UNROLL(8)
    for (int64_t k = 0; k < block_runs; k += lanes) {
      const int64_t i = first + k;
      const auto kept = hn::Xor(hn::Eq(mask_at(i), hn::Zero(d)), flip);
      const auto fresh = Copies ? hn::LoadU(d, src + i) : filling;
      hn::StoreU(hn::IfThenElse(kept, hn::LoadU(d, dst + i), fresh), d, dst + i);
    }
    return true;
  });
}

#if STRIDEFILL_MASKED_STORES
/// Contiguous elements of 1 or 2 bytes with masked stores. A block has so few bytes that spreading
/// its bits would take longer than storing them, so the elements are the lanes.
template <class Mask, class T, bool Copies>
int64_t store_small_elements(Block runs, const Byte* value, bool inverted, Lookahead ahead) {
  constexpr int64_t size = sizeof(T);
  const hn::ScalableTag<T> d;
  const auto filling = hn::Set(d, load<T>(value));
  return for_each_block<Mask>(runs, inverted, [&](uint64_t bits, int64_t i) HWY_ATTR {
    if (bits == 0) return true;
    HWY_UNROLL(2)
    for (int64_t line = 0; line < size; ++line) {
      const int64_t x = i * size + line * cache_line;
      const uint64_t own_bits = bits >> (line * cache_line / size);
      const auto lanes = hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&own_bits));
      prefetch<for_writing>(runs.dst + x + ahead.dst);
      if (Copies) prefetch<for_reading>(runs.src + x + ahead.src);
      hn::BlendedStore(
          Copies ? hn::MaskedLoad(lanes, d, reinterpret_cast<const T*>(at(runs.src + x))) : filling,
          lanes, d, reinterpret_cast<T*>(at(runs.dst + x)));
    }
    return true;
  });
}
#endif

/// Writes the selected runs of a block along axis 0.
class BlockWriter {
 public:
  BlockWriter(const Plan& plan, Stores stores)
      : value_(plan.value, plan.period),
        vectors_(vector_loops(stores.bytes)),
        step_(plan.axes[0]),
        run_(plan.run),
        copies_(plan.reads_source()),
        zeroes_(plan.zero_unselected),
        may_blend_(plan.may_blend),
        dense_(has_dense_rows(plan)),
        streaming_(stores.streaming),
        move_selected_(move_selected_for(run_)) {
    if (STRIDEFILL_MASKED_STORES == 0 || !uses_masked_stores(plan, stores)) {
      blends_ = Blender::exists && can_blend(plan);
      if (blends_) blender_.lay_out(run_);
      return;
    }
    masked_stores_.runs = cache_line / step_.dst;
    masked_stores_.bytes = masked_stores_.runs * step_.dst;
    masked_stores_.one_run = low_bits(run_);
    for (int64_t start = 0; start < masked_stores_.bytes; start += step_.dst) {
      masked_stores_.starts |= uint64_t{1} << start;
      if (!dense_) move_few(value_.bytes + start, value_.bytes, run_);
    }
  }

  /// Sets where the following writes prefetch.
  void look_ahead(Lookahead ahead) { ahead_ = ahead; }

  /// Whether `write_all` may be used.
  bool dense() const { return dense_; }

  /// Writes `n` runs that are all selected, as one.
  HWY_NOINLINE void write_all(int64_t dst, int64_t src, int64_t n) const {
    if (copies_) {
      std::memmove(at(dst), at(src), static_cast<std::size_t>(n * run_));
    } else {
      // Short stretches of streamed lines between cached ones are slow.
      vectors_.fill(at(dst), n * run_, value_, streaming_ && n * run_ >= 8 * shortest_aligned_run);
    }
  }

  /// Writes `n` runs, from 1 to 64, as `bits` selects them.
  HWY_INLINE void write(uint64_t bits, int64_t dst, int64_t src, int64_t n) const {
    if (bits == 0 && !zeroes_) return;
#if STRIDEFILL_MASKED_STORES
    if (masked_stores_.runs > 0) {
      const auto value = hn::Load(hn::ScalableTag<Byte>(), value_.bytes);
      return copies_ ? masked_stores_.write<true>(value, bits, zeroes_ ? low_bits(n) : bits, dst,
                                                  src, n, ahead_)
                     : masked_stores_.write<false>(value, bits, bits, dst, src, n, ahead_);
    }
#endif
    if (dense_ && hwy::PopCount(bits) >= fewest_runs_in_filled_block) {
      for (int64_t i = 0; i < n * run_; i += cache_line) {
        prefetch<for_writing>(dst + ahead_.dst + i);
        if (copies_) prefetch<for_reading>(src + ahead_.src + i);
      }
    }
    if (blends_ && n * run_ >= Blender::width() && (zeroes_ || fills_lines(bits, run_))) {
      const Byte* const from = copies_ ? at(src) : value_.bytes;
      return zeroes_ ? blender_.write<true>(bits, at(dst), from, wrap(), n * run_)
                     : blender_.write<false>(bits, at(dst), from, wrap(), n * run_);
    }
    if (zeroes_) move_selected_(bits ^ low_bits(n), at(dst), step_.dst, value_.bytes, 0, run_);
    move_selected_(bits, at(dst), step_.dst, copies_ ? at(src) : value_.bytes, step_.src, run_);
  }

  /// Writes whole blocks of `count` runs under a dense mask, which is the commonest case, with all
  /// that it needs in registers. It may stop at a block that is all selected, so that the caller
  /// can join that with the next ones. Returns how many runs it has done.
  HWY_INLINE int64_t write_under_dense_mask(const Plan& plan, Block runs) const {
    const int size = plan.selector_size;
    if (size == 0 || step_.selector != size) return 0;
    if (size == 1) return write_under<std::uint8_t>(runs, plan.inverted);
    if (size == 4) return write_under<std::uint32_t>(runs, plan.inverted);
    return size == 8 ? write_under<uint64_t>(runs, plan.inverted)
                     : write_under<std::uint16_t>(runs, plan.inverted);
  }

 private:
  /// Whether a block has as many selected runs as cache lines, all of which blending would touch.
  static bool fills_lines(uint64_t bits, int64_t run) {
    return static_cast<int64_t>(hwy::PopCount(bits)) >= run;
  }

  /// Byte `i` of a block comes from byte `i & wrap()` of the source or of the unrolled value.
  int64_t wrap() const {
    return !copies_ && value_.repeats_within <= cache_line ? cache_line - 1 : -1;
  }

  template <class Mask>
  HWY_INLINE int64_t blend_blocks(Block runs, bool inverted) const {
    const int64_t run = run_;
    const int64_t from = copies_ ? runs.src : address_of(value_.bytes);
    const int64_t from_step = copies_ ? run : 0;
    const int64_t from_wrap = wrap();
    const Lookahead ahead = ahead_;
    return for_each_block<Mask>(runs, inverted, [&](uint64_t bits, int64_t i) HWY_ATTR {
      Byte* const to = at(runs.dst + i * run);
      const int64_t src = from + i * from_step;
      if (!fills_lines(bits, run)) {
        if (bits != 0) move_selected_(bits, to, run, at(src), from_step, run);
        return true;
      }
      for (int64_t line = 0; line < run; ++line) {
        prefetch<for_writing>(address_of(to) + ahead.dst + line * cache_line);
        if (from_step != 0) prefetch<for_reading>(src + ahead.src + line * cache_line);
      }
      blender_.write<false>(bits, to, at(src), from_wrap, block_runs * run);
      return true;
    });
  }

  template <class Mask>
  HWY_NOINLINE int64_t write_under(Block runs, bool inverted) const {
    using std::uint16_t;
    const bool has_small_elements = dense_ && !zeroes_ && run_ <= 2;
#if STRIDEFILL_MASKED_STORES
    if (masked_stores_.runs > 0 && has_small_elements) {
      const auto store_small = run_ == 1 ? (copies_ ? store_small_elements<Mask, Byte, true>
                                                    : store_small_elements<Mask, Byte, false>)
                                         : (copies_ ? store_small_elements<Mask, uint16_t, true>
                                                    : store_small_elements<Mask, uint16_t, false>);
      return store_small(runs, value_.bytes, inverted, ahead_);
    }
    if (masked_stores_.runs > 0) {
      return copies_ ? write_blocks<Mask, true>(runs, inverted)
                     : write_blocks<Mask, false>(runs, inverted);
    }
#endif
    if (Blender::exists && sizeof(Mask) == 1 && has_small_elements && may_blend_) {
      const auto blend_small =
          run_ == 1
              ? (copies_ ? blend_small_elements<Byte, true> : blend_small_elements<Byte, false>)
              : (copies_ ? blend_small_elements<uint16_t, true>
                         : blend_small_elements<uint16_t, false>);
      return blend_small(runs, value_.bytes, inverted);
    }
    if (blends_ && !zeroes_) return blend_blocks<Mask>(runs, inverted);
    if (has_small_elements) {
      const auto write_small = run_ == 1 ? (copies_ ? write_small_elements<Mask, Byte, true>
                                                    : write_small_elements<Mask, Byte, false>)
                                         : (copies_ ? write_small_elements<Mask, uint16_t, true>
                                                    : write_small_elements<Mask, uint16_t, false>);
      return write_small(runs, value_.bytes, inverted, ahead_.dst);
    }
    return for_each_block<Mask>(runs, inverted, [&](uint64_t bits, int64_t i) HWY_ATTR {
      if (bits == ~uint64_t{0} && dense_) return false;
      write(bits, runs.dst + i * step_.dst, runs.src + i * step_.src, block_runs);
      return true;
    });
  }

#if STRIDEFILL_MASKED_STORES
  template <class Mask, bool Copies>
  HWY_INLINE int64_t write_blocks(Block runs, bool inverted) const {
    const hn::ScalableTag<Byte> d;
    const MaskedStores stores = masked_stores_;
    const Lookahead ahead = ahead_;
    // Joining is faster only with streaming, and blocks of small elements seldom join into a long
    // run.
    const bool stops_at_full_block =
        !Copies && dense_ && streaming_ && 2 * block_runs * run_ >= shortest_aligned_run;
    const auto value = hn::Load(d, value_.bytes);
    const bool zeroes = Copies && zeroes_;
    const int64_t pitch = step_.dst;
    return for_each_block<Mask>(runs, inverted, [&](uint64_t bits, int64_t i) HWY_ATTR {
      if (bits == 0 && !zeroes) return true;
      if (stops_at_full_block && bits == ~uint64_t{0}) return false;
      stores.write<Copies>(value, bits, zeroes ? ~uint64_t{0} : bits, runs.dst + i * pitch,
                           runs.src + i * pitch, block_runs, ahead);
      return true;
    });
  }
#endif

  UnrolledPattern value_;
  const VectorLoops& vectors_;
  Axis step_;
  int64_t run_;
  bool copies_;
  bool zeroes_;
  bool may_blend_;
  bool dense_;
  bool streaming_;
  MoveSelected move_selected_;
  MaskedStores masked_stores_;
  bool blends_ = false;
  Blender blender_;
  Lookahead ahead_{prefetch_distance, prefetch_distance};
};

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
