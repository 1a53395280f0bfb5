#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <stridefill/detail/call.hpp>

#include "core/plan/fold.h"
#include "core/plan/work.h"

namespace stridefill::detail {

/// A plan's three answers. A backend picks its kernel by them.
struct Work {
  Which which = which_all;
  What what = what_pattern;
  Where where = where_strides;

  /// Whether an index list moves one of the operands.
  constexpr bool is_indexed() const noexcept {
    return where == where_indexed_destination || where == where_indexed_source;
  }

  constexpr bool is_typed() const noexcept { return what >= what_combined; }

  constexpr bool operator==(const Work& other) const noexcept {
    return which == other.which && what == other.what && where == other.where;
  }
  constexpr bool operator!=(const Work& other) const noexcept { return !(*this == other); }
};

/// The combinations that the operations ask for.
namespace works {
inline constexpr Work fill{which_all, what_pattern, where_strides};
inline constexpr Work masked_fill{which_masked, what_pattern, where_strides};
inline constexpr Work identity{which_matrix, what_pattern, where_strides};
inline constexpr Work indexed_fill{which_all, what_pattern, where_indexed_destination};
inline constexpr Work copy{which_all, what_source, where_strides};
inline constexpr Work masked_copy{which_masked, what_source, where_strides};
inline constexpr Work gather{which_all, what_source, where_indexed_source};
inline constexpr Work scatter{which_all, what_source, where_indexed_destination};
inline constexpr Work ghost_cells{which_all, what_source, where_folded};
inline constexpr Work count_skipped{which_skipped, what_count, where_strides};
inline constexpr Work combine{which_all, what_combined, where_strides};
inline constexpr Work combining_scatter{which_all, what_combined, where_indexed_destination};
inline constexpr Work walls{which_all, what_wall, where_folded};
inline constexpr Work ghosts_into_owners{which_all, what_ghosts, where_folded};
}  // namespace works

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

/// The rules that one launch applies to up to three axes, in the order of the sweep. Where a cell
/// is a ghost on several of them, the last is applied to its index first: a constant there settles
/// the cell, and a sign there also applies to the constant of an earlier axis.
struct BoundaryRules {
  int axis_count = 0;
  AxisRules axes[most_folded_axes] = {};
  int constant_bytes = 0;
  unsigned char constants[most_constant_bytes];
  /// For `works::walls`, which has one axis: its low and its high side.
  WallRule walls[2];
  /// For `works::ghosts_into_owners`: the ghosts of each side that count, and whether those do that
  /// are ghosts on several axes.
  std::int64_t ghosts[most_folded_axes][2];
  bool has_corners;
};

/// How a plan of ghost cells lies in its array. The plan is a *face*: the low and the high ghosts
/// of one haloed axis, as one axis with a gap in it. What it copies is in the same array, so
/// its operand `src` is a wall's array, if anything. Its selector is no array: its offset counts
/// channels. A face of `works::ghosts_into_owners` has the owners in place of the ghosts.
struct Face {
  const BoundaryRules* rules = nullptr;
  /// For each axis of the rules, the axis of the plan that walks it; or -1 if no position of this
  /// face needs that axis's rules.
  int axis_of[most_folded_axes] = {-1, -1, -1};
  /// The index at position 0 of that axis, counted from the interior's first cell.
  std::int64_t first[most_folded_axes] = {};
  /// The axis of the rules whose face this is. From position `gap_at` on, its index and its address
  /// are `gap` steps further: past the interior.
  int own = 0;
  std::int64_t gap_at = 0;
  std::int64_t gap = 0;

  /// The index at a position along the `k`th axis of the rules.
  std::int64_t index_at(int k, std::int64_t position) const noexcept {
    return first[k] + position + (k == own && position >= gap_at ? gap : 0);
  }
};

/// Work with no types left in it: at each position of `axes`, one run of contiguous bytes.
/// Once planned, the axes are merged, innermost first, and only a folded one can have extent 1.
struct Plan {
  /// The one way to make a plan: a fill of one run, which is one period of `pattern`.
  /// The axes beyond `rank` are left unset, since a small call cannot afford to clear them.
  Plan(Operation plan_operation, const Operand& destination, int pattern_bytes,
       const unsigned char* pattern) noexcept
      : operation(plan_operation),
        run(pattern_bytes),
        dst(destination),
        period(pattern_bytes),
        value(pattern),
        diagonal(pattern) {}

  Operation operation;
  Work work;

  std::int64_t run;
  int rank = 0;
  Axis axes[max_rank];
  Operand dst;
  Operand selector{};
  Operand src{};

  // Which positions.
  int selector_size = 0;  ///< Of a mask element or an index; 0 if neither is read.
  bool inverted = false;
  bool zero_unselected = false;
  bool may_blend = false;  ///< Whether an unselected position may be stored to, with its old value.
  Part part = Part::full;

  // What is written. Byte `i` of a run is `value[i % period]`, or the source's byte with
  // `signs[i % period]` flipped. A run is a whole number of periods. With a source, the period is
  // one element and `value` is zero.
  int period;
  const unsigned char* value;
  const unsigned char* diagonal;
  const unsigned char* signs = nullptr;  ///< Null where no sign changes.

  // Typed work has no pattern. Its `run` and `period` count the destination's bytes. Unless its
  // selector is an index list, that counts channels, which are then fewer than 64.
  Numbers numbers{};
  std::uint64_t negated_channels =
      0;  ///< Of `what_combined`: a bit for each whose source is negated.

  // Where. `first_index` is taken off an index, as an unsigned number of its size. It must then be
  // below `index_limit`, and each step of it moves its operand by `index_stride`. Kernels skip any
  // other index. Unless `skips_indices`, the backend must also report it.
  int first_index = 0;
  bool skips_indices = false;
  std::int64_t index_limit = 0;
  std::int64_t index_stride = 0;
  Face face;

  /// Whether the selector is an index list in which an index out of range is an error.
  bool needs_indices_in_range() const noexcept { return !skips_indices && work.is_indexed(); }
  bool reads_selector() const noexcept { return selector_size > 0; }
  /// Whether `src` is an operand.
  bool reads_source() const noexcept {
    if (work.where == where_folded) return src.handle != nullptr;
    return work.what == what_source || work.what == what_combined;
  }
  /// The source's bytes that go into so many of the destination's.
  std::int64_t source_bytes(std::int64_t bytes) const noexcept {
    if (numbers.src == numbers.dst) return bytes;
    return bytes >> size_shift_of(numbers.dst) << size_shift_of(numbers.src);
  }

  std::int64_t runs() const noexcept {
    std::int64_t count = 1;
    for (int i = 0; i < rank; ++i) count *= axes[i].extent;
    return count;
  }
  std::int64_t bytes() const noexcept { return runs() * run; }

  /// Moves the first position `steps` along `axis`, which is not folded.
  void advance(const Axis& axis, std::int64_t steps) noexcept {
    dst.offset += steps * axis.dst;
    selector.offset += steps * axis.selector;
    src.offset += steps * axis.src;
  }

  /// The axis of a face's rules that `axes[axis]` walks, or -1 if it is not folded.
  int rules_of(int axis) const noexcept {
    for (int k = 0; k < most_folded_axes; ++k) {
      if (face.axis_of[k] == axis) return k;
    }
    return -1;
  }
};

/// Plans that write no byte that another reads or writes, so that they can share a launch.
struct Plans {
  const Plan* first;
  std::size_t count;

  const Plan* begin() const noexcept { return first; }
  const Plan* end() const noexcept { return first + count; }

  /// What they write together.
  std::int64_t bytes() const noexcept {
    std::int64_t sum = 0;
    for (const Plan& plan : *this) sum += plan.bytes();
    return sum;
  }
};

/// The most plans that one call hands to a backend at once: a halo's faces. The faces of one
/// `BoundaryRules` always come together, with no other plan.
inline constexpr std::size_t max_plans_at_once = std::size_t{2} * max_rank;

/// In a debug build, aborts unless a finished plan is as its comments say.
void assert_invariants(const Plan& plan) noexcept;

/// The axis other than 0 along which the mask or source is most compact, if it is laid out in
/// another order than the destination, so that a kernel should work in tiles. Otherwise 0.
/// `sector_bytes` is what the memory delivers at once.
int crossing_axis(const Plan& plan, std::int64_t sector_bytes) noexcept;

/// The same for typed work, whose tiles hold single numbers of one channel.
int typed_crossing_axis(const Plan& plan, std::int64_t sector_bytes) noexcept;

/// A plan at plain strides over every cell that a face reads or writes, and those between.
Plan hull_of(const Plan& face) noexcept;

/// The plan's work and merged shape, in words.
std::string to_text(const Plan& plan);

/// Throws, saying that a backend has no kernel for the plan's work.
[[noreturn]] void refuse_work(const Plan& plan, const char* kernels);

}  // namespace stridefill::detail
