#include "case.hpp"

#include <algorithm>
#include <stdexcept>

namespace perf {
namespace {

/// A fill below this size takes about as long as its launch.
constexpr Index small_fill_bytes = 64 << 10;

Layout arranged(const Layout& destination, Arrangement arrangement) {
  std::vector<std::size_t> axes = fastest_first(destination);
  if (arrangement == Arrangement::transposed) std::reverse(axes.begin(), axes.end());
  if (arrangement == Arrangement::per_row && !axes.empty()) axes.erase(axes.begin());
  if (arrangement == Arrangement::per_column && !axes.empty())
    axes.erase(axes.begin() + 1, axes.end());
  return packed(destination.extents, axes);
}

/// Two slabs per axis, each cut from what the earlier axes have left.
std::vector<Layout> halo_slabs(Layout rest, Index width) {
  std::vector<Layout> slabs;
  for (std::size_t axis = 0; axis < rest.rank(); ++axis) {
    for (const bool low : {true, false}) {
      if (rest.count() == 0) return slabs;
      Layout slab = rest;
      slab.extents[axis] = std::min(width, rest.extents[axis]);
      rest.extents[axis] -= slab.extents[axis];
      if (low) {
        rest.offset += slab.extents[axis] * rest.strides[axis];
      } else {
        slab.offset += rest.extents[axis] * rest.strides[axis];
      }
      slabs.push_back(slab);
    }
  }
  return slabs;
}

std::vector<Layout> first_axis_slices(const Layout& whole) {
  Layout slice{whole.offset,
               {whole.extents.begin() + 1, whole.extents.end()},
               {whole.strides.begin() + 1, whole.strides.end()}};
  std::vector<Layout> slices;
  for (Index i = 0; i < whole.extents[0]; ++i, slice.offset += whole.strides[0]) {
    slices.push_back(slice);
  }
  return slices;
}

void append_scalar(Bytes& bytes, const Array& array, double number) {
  unsigned char scalar[stridefill::max_element_size];
  stridefill::Value(number).encode(array.scalar, scalar);
  bytes.insert(bytes.end(), scalar, scalar + array.scalar.size);
}

}  // namespace

bool Case::has_mask() const {
  return operation == Operation::masked_fill || operation == Operation::masked_copy ||
         operation == Operation::sparse_rows;
}

bool Case::is_about_calls() const {
  if (operation == Operation::fill) return bytes_of(*this) < small_fill_bytes;
  return operation == Operation::batch || operation == Operation::fill_halo;
}

void check_rank(const Case& c) {
  const std::size_t rank = layout_of(c.array).rank();
  const bool needs_two = c.operation == Operation::set_identity || c.operation == Operation::batch;
  const std::size_t least = needs_two ? 2 : 1;
  if (rank < least) {
    throw std::invalid_argument(name_of(c.operation, operation_names) + " needs a rank of " +
                                std::to_string(least) + " or more, and " + c.array.text +
                                " has rank " + std::to_string(rank));
  }
}

std::string describe(const Case& c) {
  std::string text = c.array.text;
  if (c.has_mask()) text += ", " + name_of(c.mask, mask_names) + " mask";
  if (c.has_mask() && c.mask_arrangement != Arrangement::same) {
    text += " " + name_of(c.mask_arrangement, arrangement_names);
  }
  if (c.source_arrangement != Arrangement::same) {
    text += ", source " + name_of(c.source_arrangement, arrangement_names);
  }
  if (c.part == stridefill::Part::upper) text += ", upper triangle";
  if (c.operation == Operation::fill_halo) text += ", width " + std::to_string(c.halo_width);
  return text;
}

Layouts operands_of(const Case& c) {
  const Layout destination = layout_of(c.array);
  Layouts operands{destination, destination, destination};
  if (c.has_mask()) operands[1] = arranged(destination, c.mask_arrangement);
  if (c.operation == Operation::masked_copy) {
    operands[2] = arranged(destination, c.source_arrangement);
  }
  if (c.operation == Operation::set_identity) {
    operands[1] = packed(destination.extents, {destination.rank() - 1});
    operands[1].strides[destination.rank() - 2] = -1;
  }
  return operands;
}

std::vector<Layout> pieces_of(const Case& c) {
  const Layout whole = layout_of(c.array);
  if (c.operation == Operation::fill_halo) return halo_slabs(whole, c.halo_width);
  if (c.operation == Operation::batch) return first_axis_slices(whole);
  return {whole};
}

Index bytes_of(const Case& c) {
  const Layout whole = layout_of(c.array);
  Index count = whole.count();
  if (c.operation == Operation::fill_halo) {
    count = 0;
    for (const Layout& slab : pieces_of(c)) count += slab.count();
  } else if (c.part == stridefill::Part::upper) {
    const Index rows = whole.extents[whole.rank() - 2];
    const Index columns = whole.extents.back();
    const Index diagonal = std::min(rows, columns);
    count = count / (rows * columns) * (diagonal * columns - diagonal * (diagonal - 1) / 2);
  }
  return count * c.array.element_size();
}

Bytes fill_element(const Array& array) {
  Bytes bytes;
  for (Index i = 0; i < array.channels; ++i) append_scalar(bytes, array, fill_number(i));
  return bytes;
}

Bytes uniform_element(const Array& array, double number) {
  Bytes bytes;
  for (Index i = 0; i < array.channels; ++i) append_scalar(bytes, array, number);
  return bytes;
}

}  // namespace perf
