// The procedures of modules/arrays.f90 and modules/views.f90, which make an `sf_array`.

#include "arrays.hpp"

#include <string>

#include <stridefill/error.hpp>

#include "options.hpp"

namespace stridefill::fortran {
namespace {

std::int64_t product(std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  if (__builtin_mul_overflow(a, b, &result)) {
    refuse("the array's size or offset", "overflows 64 bits");
  }
  return result;
}

std::int64_t size_of(const IndexList& shape) {
  std::int64_t size = 1;
  for (int axis = 0; axis < static_cast<int>(shape.size()); ++axis) {
    size = product(size, shape[axis]);
  }
  return size;
}

IndexList shape_of(const Descriptor& array) {
  return {array.extents, static_cast<std::size_t>(array.rank)};
}

IndexList to_shape(const CFI_cdesc_t& argument) {
  const IndexList shape = to_integers("shape", argument);
  for (int axis = 0; axis < static_cast<int>(shape.size()); ++axis) {
    if (shape[axis] < 0) refuse("shape", "has the negative extent " + std::to_string(shape[axis]));
  }
  return shape;
}

IndexList column_major_strides(const IndexList& shape) {
  std::int64_t strides[max_rank] = {1};
  for (int axis = 1; axis < static_cast<int>(shape.size()); ++axis) {
    strides[axis] = product(strides[axis - 1], shape[axis - 1]);
  }
  return {strides, shape.size()};
}

/// One part of a section's triplets: an integer for each dimension, or nothing if it is absent.
IndexList to_triplet_part(const char* name, Argument list, const Descriptor& a) {
  if (list == nullptr) return {};
  const IndexList part = to_integers(name, *list, a.rank);
  check_same_length(name, part, "the shape of a", shape_of(a));
  return part;
}

/// The section `first:last:step` of one axis, with indices counted from 1.
View<void> triplet(const View<void>& array, int axis, std::int64_t first, std::int64_t last,
                   std::int64_t step) {
  if (step == 0) refuse("step", "is 0 in dimension " + std::to_string(axis + 1));
  if (step > 0 ? last < first : last > first) return array.slice(axis, 0, 0);
  const std::int64_t extent = array.extent(axis);
  // As in Fortran, `last` may lie outside the array if no step lands there.
  const bool starts_inside = first >= 1 && first <= extent;
  std::int64_t distance = 0;
  const bool overflows = __builtin_sub_overflow(last, first, &distance) || distance == INT64_MIN;
  const std::int64_t reached = overflows ? 0 : last - distance % step;
  if (!starts_inside || reached < 1 || reached > extent) {
    refuse("the section", std::to_string(first) + ":" + std::to_string(last) + " of dimension " +
                              std::to_string(axis + 1) +
                              " does not lie within 1:" + std::to_string(extent));
  }
  return array.slice(axis, first - 1, step > 0 ? reached : reached - 2, step);
}

IndexList reversed(const IndexList& list) {
  std::int64_t values[max_rank] = {};
  const int length = static_cast<int>(list.size());
  for (int i = 0; i < length; ++i) values[i] = list[length - 1 - i];
  return {values, list.size()};
}

View<void> with_axes_reversed(const View<void>& array) {
  static constexpr int ascending[max_rank] = {0, 1, 2, 3, 4, 5, 6, 7};
  return array.permute(reversed({ascending, static_cast<std::size_t>(array.rank())}));
}

View<void> with_last_axis_first(const View<void>& array) {
  int axes[max_rank] = {array.rank() - 1, 0, 1, 2, 3, 4, 5, 6};
  return array.permute({axes, static_cast<std::size_t>(array.rank())});
}

}  // namespace

extern "C" {

/// `memory` is one of the C interface's kinds, which are in the order of `MemoryKind`.
STRIDEFILL_API void stridefill_fortran_array_at(PackedOperand* array, int memory, void* address,
                                                Argument mold, Argument shape, Argument strides,
                                                Argument offset, Argument stat, Argument errmsg) {
  const char* operation = "device_array";
  if (memory == STRIDEFILL_MEMORY_HOST) operation = "host_array";
  if (memory == STRIDEFILL_MEMORY_OPENCL) operation = "opencl_array";
  make_array(operation, array, stat, errmsg, [&] {
    const Type type = intrinsic_type_of("mold", *mold);
    const IndexList extents = to_shape(*shape);
    const IndexList steps =
        strides == nullptr ? column_major_strides(extents) : to_integers("strides", *strides);
    check_same_length("strides", steps, "shape", extents);
    const std::int64_t byte_offset =
        product(to_integer("offset", offset), static_cast<std::int64_t>(type.element.size));
    const Memory place{static_cast<MemoryKind>(memory), address, byte_offset};
    return Operand{untyped_view(place, type.element, extents, steps).descriptor(), type};
  });
}

/// `a` is absent if it is a pointer to nothing.
STRIDEFILL_API void stridefill_fortran_view(PackedOperand* array, Argument a, Argument stat,
                                            Argument errmsg) {
  make_array("view", array, stat, errmsg, [&] { return to_view(a); });
}

STRIDEFILL_API void stridefill_fortran_section(PackedOperand* array, const PackedOperand* a,
                                               Argument lower, Argument upper, Argument step,
                                               Argument stat, Argument errmsg) {
  make_array("section", array, stat, errmsg, [&] {
    const Operand whole = unpack_operand("a", *a);
    const IndexList firsts = to_triplet_part("lower", lower, whole.array);
    const IndexList lasts = to_triplet_part("upper", upper, whole.array);
    const IndexList steps = to_triplet_part("step", step, whole.array);
    View<void> section = whole.view();
    for (int axis = 0; axis < section.rank(); ++axis) {
      section = triplet(section, axis, lower != nullptr ? firsts[axis] : 1,
                        upper != nullptr ? lasts[axis] : section.extent(axis),
                        step != nullptr ? steps[axis] : 1);
    }
    return Operand{section.descriptor(), whole.type};
  });
}

STRIDEFILL_API void stridefill_fortran_reshape(PackedOperand* array, const PackedOperand* a,
                                               Argument shape, Argument stat, Argument errmsg) {
  make_array("reshape", array, stat, errmsg, [&] {
    const Operand whole = unpack_operand("a", *a);
    const IndexList extents = to_shape(*shape);
    const std::int64_t size = size_of(shape_of(whole.array));
    if (size_of(extents) != size) {
      refuse("shape", "has room for " + std::to_string(size_of(extents)) + " elements, and a has " +
                          std::to_string(size));
    }
    try {
      // The library reshapes in row-major order, which is Fortran's with the axes reversed.
      const View<void> reshaped = with_axes_reversed(whole.view()).reshape(reversed(extents));
      return Operand{with_axes_reversed(reshaped).descriptor(), whole.type};
    } catch (const Error&) {
      refuse("a",
             "cannot be seen in that shape without moving elements; copy it into a buffer with "
             "sf_pack, and reshape that");
    }
  });
}

STRIDEFILL_API void stridefill_fortran_diagonal(PackedOperand* array, const PackedOperand* a,
                                                Argument offset, Argument dims, Argument stat,
                                                Argument errmsg) {
  make_array("diagonal", array, stat, errmsg, [&] {
    const Operand whole = unpack_operand("a", *a);
    const IndexList pair = dims == nullptr ? IndexList{1, 2} : to_integers("dims", *dims);
    if (pair.size() != 2) refuse("dims", "must name two dimensions");
    const View<void> diagonal =
        whole.view().diagonal(to_axis("dims", pair[0], whole.array),
                              to_axis("dims", pair[1], whole.array), to_integer("offset", offset));
    return Operand{with_last_axis_first(diagonal).descriptor(), whole.type};
  });
}

}  // extern "C"

Operand to_view(Argument a) {
  if (a == nullptr) refuse("a", "is not associated or not allocated");
  return to_operand("a", *a);
}

}  // namespace stridefill::fortran
