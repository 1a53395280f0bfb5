// The checks of a halo's sides that compute, or take their values from an array.
#include "core/interface/message.hpp"
#include "core/validate/checked_call.hpp"
#include "core/validate/operand_checks.hpp"
#include "core/values/element_types.hpp"

namespace stridefill::detail {
namespace {

constexpr const char* array_name = "side's array";

}  // namespace

Message CheckedCall::name_of_side(int axis, int high) const {
  return message_of("the ", high != 0 ? "high" : "low", " side of ", axis_number(rules_axis(axis)));
}

/// The ghosts of one side, across the whole of the other axes.
Descriptor CheckedCall::slab(int axis, int high) const noexcept {
  Descriptor ghosts = *dst_;
  ghosts.extents[axis] = widths[axis][high];
  if (high != 0 && !empty) {
    ghosts.memory.byte_offset += (dst_->extents[axis] - widths[axis][1]) * dst_->byte_strides[axis];
  }
  return ghosts;
}

void CheckedCall::take_formula(int axis, int high) {
  const Descriptor& dst = *dst_;
  const Side& given = given_side(axis, high);
  if (!is_real) {
    refuse(operation(), name_of_side(axis, high), " computes, which takes a ", Term::floating,
           " type of 4 or 8 bytes, but the destination holds ", type_of(dst.element));
  }
  take_channel_set(given.outward_channels(), axis, high, " keeps outward", Term::all_outward);
  const std::int64_t width = widths[axis][high];
  if (empty || width == 0) return;
  const std::int64_t interior = dst.extents[axis] - widths[axis][0] - widths[axis][1];
  const std::int64_t reach = interior - (side(axis, high).shares_end ? 1 : 0);
  if (given.kind() != Side::Kind::nearest && width > reach) {
    refuse(operation(), name_of_side(axis, high),
           " computes, so its ghost layer may fold only once; it has width ", width,
           ", but the interior of ", interior, " has only ", reach, " cells for it");
  }
  computing_sides_ |= 1U << (2 * axis + high);
}

void CheckedCall::take_wall_array(int axis, int high) {
  const SideValue& given = *given_side(axis, high).value();
  const Descriptor& array = *given.array();
  const Argument argument{operation(), array_name};
  check_shape(array, argument);
  check_marks(array, mark_negated | mark_along_axes, argument);
  if (!same_element(array.element, dst_->element)) {
    refuse(operation(), "the array of ", name_of_side(axis, high), " holds ",
           type_of(array.element), ", but the destination holds ", type_of(dst_->element),
           "; they must be of one type");
  }
  if (array.negated) element_signs = check_has_signs(operation(), array.element);
  if (widths[axis][high] == 0 || call_.operation == Operation::reduce_halo) return;
  Axis axes[max_rank] = {};
  try {
    match_axes(array, slab(axis, high), argument, axes, &Axis::src, "its ghosts, in shape ");
  } catch (const Error& error) {
    refuse(operation(), "on ", name_of_side(axis, high), ", the ", error.facts()->reason);
  }
  if (empty) return;
  WallArray& found = arrays_[axis][high];
  found.given = &given;
  found.operand = check_memory(reader_, array, argument);
  for (int i = 0; i < whole.rank; ++i) found.strides[i] = axes[i].src;
  sides_[axis][high].array = &found;
  sides_with_arrays_ |= 1U << (2 * axis + high);
}

void CheckedCall::check_wall_arrays_are_not_written() const {
  for (int axis = 0; axis < whole.rank; ++axis) {
    for (int high = 0; high < 2; ++high) {
      if (widths[axis][high] == 0 || given_side(axis, high).kind() == Side::Kind::skip) continue;
      Descriptor ghosts = slab(axis, high);
      for (int other = 0; other < whole.rank && !has_corners(); ++other) {
        if (other == axis) continue;
        ghosts.memory.byte_offset += widths[other][0] * ghosts.byte_strides[other];
        ghosts.extents[other] -= widths[other][0] + widths[other][1];
      }
      if (element_count(ghosts) == 0) continue;
      const Operand written{whole.dst.handle, ghosts.memory.byte_offset, whole.dst.placement};
      for_each_wall_array([&](const WallArray& array) {
        check_disjoint(operation(), {*array.given->array(), array.operand, array_name},
                       {ghosts, written, "ghost cells"});
      });
    }
  }
}

}  // namespace stridefill::detail
