/// \file
/// Writes the contiguous runs of a block by loading, blending and storing whole vectors. That
/// stores to the unselected runs too, so only a plan that `can_blend` may come here.

// Highway includes this file once for each instruction set.
#if defined(STRIDEFILL_BLENDER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEFILL_BLENDER_INL
#undef STRIDEFILL_BLENDER_INL
#else
#define STRIDEFILL_BLENDER_INL
#endif

#include "kernels/host/mask/mask_bits-inl.hpp"
#include "kernels/host/memory/unrolled_pattern.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

class Blender {
 public:
  /// False where Highway has no vectors, or only imitates them.
  static constexpr bool exists = HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128;

  /// The fewest bytes that `write` takes.
  static int64_t width() { return static_cast<int64_t>(hn::Lanes(Tag())); }

  /// Fills the tables for runs of up to `longest_blended_run`.
  void lay_out(int64_t run) {
    static_assert(longest_blended_run <= sizeof(uint64_t));
    constexpr uint64_t each_byte = 0x0101010101010101;
    for (int64_t i = 0; i < block_runs; ++i) {
      store(byte_of_bits_ + i * run, each_byte * static_cast<uint64_t>(i / 8));
      store(bit_in_byte_ + i * run, each_byte << i % 8);
    }
  }

  /// Of the block's first `bytes`, the selected runs get the source, or the value. The others keep
  /// their bytes, or get zeros. The value's byte `i` is at `from + (i & wrap)`.
  template <bool Zeroes>
  HWY_INLINE void write([[maybe_unused]] uint64_t bits, [[maybe_unused]] Byte* to,
                        [[maybe_unused]] const Byte* from, [[maybe_unused]] int64_t wrap,
                        [[maybe_unused]] int64_t bytes) const {
#if HWY_TARGET != HWY_SCALAR
    const Tag d;
    const auto all_bits = hn::BitCast(d, hn::Set(hn::Repartition<uint64_t, Tag>(), bits));
    const auto blend = [&](int64_t i) HWY_ATTR {
      const auto own_byte = hn::TableLookupBytes(all_bits, hn::LoadU(d, byte_of_bits_ + i));
      const auto selected = hn::TestBit(own_byte, hn::LoadU(d, bit_in_byte_ + i));
      const auto old = Zeroes ? hn::Zero(d) : hn::LoadU(d, to + i);
      hn::StoreU(hn::IfThenElse(selected, hn::LoadU(d, from + (i & wrap)), old), d, to + i);
    };
    // The last vector may overlap the one before. Blending twice changes nothing.
    const int64_t last = bytes - width();
    for (int64_t i = 0; i < last; i += width()) blend(i);
    blend(last);
#endif
  }

 private:
  using Tag = hn::CappedTag<Byte, cache_line>;
  static constexpr int64_t capacity = block_runs * longest_blended_run;

  /// For each byte of a block, where its run's bit lies. With runs of 3 bytes, byte 28 belongs to
  /// run 9, which is bit 1 of byte 1.
  alignas(cache_line) Byte byte_of_bits_[capacity];
  alignas(cache_line) Byte bit_in_byte_[capacity];
};

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
