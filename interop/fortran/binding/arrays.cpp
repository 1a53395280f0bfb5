// The procedures of modules/arrays.f90 and generics/view.f90.in: they make an `sf_array`.

#include <string>

#include <stridefill/error.hpp>

#include "handles.hpp"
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

IndexList to_shape(const Argument& argument) {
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
IndexList to_triplet_part(const char* name, const Argument& list, const Descriptor& a) {
  if (!list.is_present()) return {};
  const IndexList part = to_integers(name, list, a.rank);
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

/// The memory to which an address on this queue points.
MemoryKind memory_of(const Queue& queue) {
  const std::string backend = queue.backend_name();
  if (backend == "opencl") {
    refuse("on",
           "is an OpenCL queue, whose memory has no addresses; describe the cl_mem with "
           "sf_opencl_array");
  }
  const bool is_gpu = backend == "cuda" || backend == "hip" || backend == "sycl";
  return is_gpu ? MemoryKind::device : MemoryKind::host;
}

/// Sets `*array` to the operand that `make` returns. If that throws, it is an array that every
/// operation refuses.
template <class Make>
stridefill_status make_array(const char* operation, PackedOperand* array, const Make& make) {
  PackedOperand result{};
  const stridefill_status status = guarded(operation, [&] { result = {true, make()}; });
  *array = result;
  return status;
}

}  // namespace

extern "C" {

/// `memory` is one of the C interface's kinds, which are in the order of `MemoryKind`.
STRIDEFILL_API int stridefill_fortran_array_at(PackedOperand* array, int memory, void* address,
                                               const Argument& mold, const Argument& shape,
                                               const Argument& strides, const Argument& offset) {
  const char* operation = "device_array";
  if (memory == STRIDEFILL_MEMORY_HOST) operation = "host_array";
  if (memory == STRIDEFILL_MEMORY_OPENCL) operation = "opencl_array";
  return make_array(operation, array, [&] {
    const Type type = type_of("mold", mold);
    const IndexList extents = to_shape(shape);
    const IndexList steps =
        strides.is_present() ? to_integers("strides", strides) : column_major_strides(extents);
    check_same_length("strides", steps, "shape", extents);
    const std::int64_t byte_offset =
        product(to_integer("offset", offset), static_cast<std::int64_t>(type.element.size));
    const Memory place{static_cast<MemoryKind>(memory), address, byte_offset};
    return Operand{untyped_view(place, type.element, extents, steps).descriptor(), type};
  });
}

/// `a` is absent if it is a pointer to nothing.
STRIDEFILL_API int stridefill_fortran_view(PackedOperand* array, const Argument& a,
                                           QueueArgument on) {
  return make_array("view", array, [&] {
    if (!a.is_present()) refuse("a", "is not associated or not allocated");
    Operand operand = to_operand("a", a);
    operand.array.memory.kind = memory_of(to_queue(on).queue);
    return operand;
  });
}

STRIDEFILL_API int stridefill_fortran_section(PackedOperand* array, const Argument& a,
                                              const Argument& lower, const Argument& upper,
                                              const Argument& step) {
  return make_array("section", array, [&] {
    const Operand whole = to_operand("a", a);
    const IndexList firsts = to_triplet_part("lower", lower, whole.array);
    const IndexList lasts = to_triplet_part("upper", upper, whole.array);
    const IndexList steps = to_triplet_part("step", step, whole.array);
    View<void> section = whole.view();
    for (int axis = 0; axis < section.rank(); ++axis) {
      section = triplet(section, axis, lower.is_present() ? firsts[axis] : 1,
                        upper.is_present() ? lasts[axis] : section.extent(axis),
                        step.is_present() ? steps[axis] : 1);
    }
    return Operand{section.descriptor(), whole.type};
  });
}

STRIDEFILL_API int stridefill_fortran_reshape(PackedOperand* array, const Argument& a,
                                              const Argument& shape) {
  return make_array("reshape", array, [&] {
    const Operand whole = to_operand("a", a);
    const IndexList extents = to_shape(shape);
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

STRIDEFILL_API int stridefill_fortran_diagonal(PackedOperand* array, const Argument& a,
                                               const Argument& offset, const Argument& dims) {
  return make_array("diagonal", array, [&] {
    const Operand whole = to_operand("a", a);
    const IndexList pair = dims.is_present() ? to_integers("dims", dims) : IndexList{1, 2};
    if (pair.size() != 2) refuse("dims", "must name two dimensions");
    const View<void> diagonal =
        whole.view().diagonal(to_axis("dims", pair[0], whole.array),
                              to_axis("dims", pair[1], whole.array), to_integer("offset", offset));
    return Operand{with_last_axis_first(diagonal).descriptor(), whole.type};
  });
}

}  // extern "C"

}  // namespace stridefill::fortran
