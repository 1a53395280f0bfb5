#pragma once

#include <cstddef>
#include <cstdint>

#include <stridefill/detail/call.hpp>

namespace stridefill::detail {

/// "fill", "masked_fill" and so on.
constexpr const char* name_of(Operation operation) noexcept {
  constexpr const char* names[] = {"fill",         "masked_fill", "masked_copy",
                                   "set_identity", "fill_halo",   "fill_indexed"};
  return names[static_cast<int>(operation)];
}

/// What a kernel does at each position. The selector is what it asks first.
enum class Action : std::uint8_t {
  fill,          ///< Writes the value. There is no selector.
  masked_fill,   ///< Writes the value if the selector, a mask, says so.
  masked_copy,   ///< Likewise the source.
  identity,      ///< The selector's offset is no address: it is the distance above the diagonal.
  indexed,       ///< The selector is an index, which moves the destination.
  count_skipped  ///< Adds 1 to the destination, an integer, if that index is out of range.
};

/// Where a backend finds a memory handle.
struct Placement {
  const void* space;       ///< Handles can alias only within one space.
  std::int64_t address;    ///< In that space.
  std::int64_t alignment;  ///< Up to this, `address` tells how the device's address is aligned.
};

struct Operand {
  void* handle;
  std::int64_t offset;  ///< In bytes, of the first position.
  Placement placement;

  std::int64_t address() const noexcept { return placement.address + offset; }
  unsigned char* pointer() const noexcept { return static_cast<unsigned char*>(handle) + offset; }
};

/// An extent, and each operand's stride in bytes.
struct Axis {
  std::int64_t extent;
  std::int64_t dst;
  std::int64_t selector;
  std::int64_t src;
};

/// Work with no types left in it: at each position of `axes`, one run of contiguous bytes.
/// Once planned, the axes are merged, innermost first, and none has extent 1.
/// No member has a default, so that room for many plans costs nothing.
struct Plan {
  Operation operation;
  Action action;
  bool inverted;
  bool zero_unselected;
  Part part;
  int selector_size;

  std::int64_t run;
  int rank;
  Axis axes[max_rank];
  Operand dst;
  Operand selector;
  Operand src;

  /// Byte `i` of a run is `value[i % period]`. A run is a whole number of periods.
  int period;
  const unsigned char* value;
  const unsigned char* diagonal;

  /// An index, read as unsigned, must be below `index_limit`; each step moves by `index_stride`.
  std::int64_t index_limit;
  std::int64_t index_stride;

  bool reads_selector() const noexcept { return selector_size > 0; }
  bool reads_source() const noexcept { return action == Action::masked_copy; }

  std::int64_t runs() const noexcept {
    std::int64_t count = 1;
    for (int i = 0; i < rank; ++i) count *= axes[i].extent;
    return count;
  }
  std::int64_t bytes() const noexcept { return runs() * run; }

  /// Moves the first position `steps` along `axis`.
  void advance(const Axis& axis, std::int64_t steps) noexcept {
    dst.offset += steps * axis.dst;
    selector.offset += steps * axis.selector;
    src.offset += steps * axis.src;
  }
};

/// Plans that write no byte that another reads or writes, so that they can share a launch.
struct Plans {
  const Plan* first;
  std::size_t count;

  const Plan* begin() const noexcept { return first; }
  const Plan* end() const noexcept { return first + count; }
};

/// The most plans that one call hands to a backend at once: a halo's faces.
inline constexpr std::size_t max_plans_at_once = std::size_t{2} * max_rank;

/// The axis other than 0 along which the mask or source is most compact, if it is laid out in
/// another order than the destination, so that a kernel should work in tiles. Otherwise 0.
int crossing_axis(const Plan& plan) noexcept;

}  // namespace stridefill::detail
