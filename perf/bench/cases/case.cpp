#include "cases/case.hpp"

#include <algorithm>
#include <numeric>
#include <random>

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

Layout row_major(const Indices& extents) {
  std::vector<std::size_t> axes(extents.size());
  std::iota(axes.rbegin(), axes.rend(), 0);
  return packed(extents, axes);
}

Index index_count(const Case& c) {
  const Index rows = layout_of(c.array).extents[0];
  return c.operation == Operation::gather ? rows
                                          : rows / c.rows_per_index / c.index_run * c.index_run;
}

/// For each neighbour, the cells of the source's interior that it needs, and their place in the
/// one buffer that holds all the messages.
std::vector<Layouts> halo_messages(const Case& c) {
  const Index width = c.halo_width;
  std::vector<Layout> parts = {layout_of(*c.source)};
  for (std::size_t axis = 0; axis < c.boundary.size(); ++axis) {
    if (!c.boundary[axis].has_ghosts) continue;
    std::vector<Layout> finer;
    for (const Layout& part : parts) {
      const Index interior = part.extents[axis] - 2 * width;
      finer.push_back(part.slice(axis, width, interior));
      finer.push_back(part.slice(axis, width, width));
      finer.push_back(part.slice(axis, interior, width));
    }
    parts = finer;
  }
  parts.erase(parts.begin());  // The whole interior goes to no neighbour.

  std::vector<Layouts> messages;
  Index used = 0;
  for (const Layout& part : parts) {
    Layout message = row_major(part.extents);
    message.offset = used;
    used += part.count();
    messages.push_back({message, message, part});
  }
  return messages;
}

/// A copy for each periodic side, and for each layer of the other sides.
std::vector<Layouts> ghost_copies(const Case& c) {
  const Layout whole = layout_of(c.array);
  const Index width = c.halo_width;
  std::vector<Layouts> copies;
  for (std::size_t axis = 0; axis < whole.rank(); ++axis) {
    const Index extent = whole.extents[axis];
    for (const std::size_t end : {0U, 1U}) {
      const SideRule& side = c.boundary[axis].sides[end];
      if (side.negates || side.rule == Rule::constant) return {};
      if (side.rule == Rule::skip) continue;
      const Index first = end == 0 ? 0 : extent - width;
      const Index layers = side.rule == Rule::periodic ? width : 1;
      for (Index ghost = first; ghost < first + width; ghost += layers) {
        const Layout to = whole.slice(axis, ghost, layers);
        const Index from = copied_index(side.rule, ghost, extent, width);
        copies.push_back({to, to, whole.slice(axis, from, layers)});
      }
    }
  }
  return copies;
}

Index written_ghosts(const Case& c) {
  Layout unwritten = layout_of(c.array);
  const Index all = unwritten.count();
  for (std::size_t axis = 0; axis < unwritten.rank(); ++axis) {
    for (const SideRule& side : c.boundary[axis].sides) {
      if (side.rule != Rule::skip) unwritten.extents[axis] -= c.halo_width;
    }
  }
  return all - unwritten.count();
}

std::string describe_arrays(const Case& c) {
  if (c.is({Operation::pack, Operation::pack_halo})) return c.source->text;
  return c.source ? c.array.text + " = " + c.source->text : c.array.text;
}

void append_scalar(Bytes& bytes, const Array& array, double number) {
  unsigned char scalar[stridefill::max_element_size];
  stridefill::Value(number).encode(array.scalar, scalar);
  bytes.insert(bytes.end(), scalar, scalar + array.scalar.size);
}

}  // namespace

double chance_of(MaskKind kind) {
  constexpr double chances[] = {0.5, 0.5, 0.01, 0.3};
  return chances[static_cast<std::size_t>(kind)];
}

bool Case::is(std::initializer_list<Operation> operations) const {
  return std::find(operations.begin(), operations.end(), operation) != operations.end();
}

bool Case::has_mask() const {
  return is({Operation::masked_fill, Operation::masked_copy, Operation::sparse_rows});
}

bool Case::has_indices() const {
  return is({Operation::fill_indexed, Operation::gather, Operation::scatter});
}

bool Case::has_source() const {
  return is_transfer() ||
         is({Operation::masked_copy, Operation::copy, Operation::pack, Operation::unpack,
             Operation::gather, Operation::scatter, Operation::pack_halo});
}

bool Case::has_boundary() const { return works_in_place() || operation == Operation::pack_halo; }

bool Case::has_ghosts() const { return works_in_place() || operation == Operation::fill_halo; }

bool Case::works_in_place() const { return is({Operation::boundary, Operation::boundary_batch}); }

bool Case::is_transfer() const { return is({Operation::upload, Operation::download}); }

bool Case::is_about_calls() const {
  if (operation == Operation::fill) return bytes_of(*this) < small_fill_bytes;
  return operation == Operation::batch || operation == Operation::fill_halo;
}

std::string describe(const Case& c) {
  std::string text = describe_arrays(c);
  if (c.has_mask()) text += ", " + name_of(c.mask, mask_names) + " mask";
  if (c.has_mask() && c.mask_bytes > 1) text += " of " + std::to_string(c.mask_bytes) + " bytes";
  if (c.has_mask() && c.mask_arrangement != Arrangement::same) {
    text += " " + name_of(c.mask_arrangement, arrangement_names);
  }
  if (c.source_arrangement != Arrangement::same) {
    text += ", source " + name_of(c.source_arrangement, arrangement_names);
  }
  if (c.part == stridefill::Part::upper) text += ", upper triangle";
  if (c.has_indices()) {
    text += ", 1 row in " + std::to_string(c.rows_per_index) +
            (c.shuffles_indices ? " shuffled" : " ascending");
    if (c.shuffle_window > 0) text += " within " + std::to_string(c.shuffle_window);
    if (c.index_run > 1) text += ", in runs of " + std::to_string(c.index_run);
  }
  if (c.works_in_place()) text += ", " + c.boundary_text;
  if (c.operation == Operation::fill_halo || c.has_boundary()) {
    text += ", width " + std::to_string(c.halo_width);
  }
  if (c.is_exclusive) text += ", exclusive";
  if (c.calls == Calls::in_batch) text += ", in a batch";
  if (c.calls == Calls::for_each_channel) text += ", a call for each channel";
  if (c.bytes_also_read > 0) text += ", reading " + std::to_string(c.bytes_also_read) + " bytes";
  return text;
}

Boundary boundary_of(const Case& c) {
  return c.has_boundary() ? c.boundary : parse_boundary("constant", layout_of(c.array).rank());
}

Layout source_of(const Case& c) {
  if (c.source) return layout_of(*c.source);
  Layout shape = layout_of(c.array);
  if (c.operation == Operation::unpack) return row_major(shape.extents);
  if (c.operation == Operation::gather) shape.extents[0] *= c.rows_per_index;
  if (c.operation == Operation::scatter) shape.extents[0] = index_count(c);
  return arranged(shape, c.source_arrangement);
}

Layouts operands_of(const Case& c) {
  const Layout destination = layout_of(c.array);
  Layouts operands{destination, destination, destination};
  if (c.has_mask()) operands[1] = arranged(destination, c.mask_arrangement);
  if (c.has_source() && c.operation != Operation::pack_halo) operands[2] = source_of(c);
  if (c.has_indices()) {
    operands[1] = packed(destination.extents, {0});
    for (Layout& operand : operands) operand.extents[0] = index_count(c);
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

std::vector<Layouts> copies_of(const Case& c) {
  if (c.is({Operation::copy, Operation::pack, Operation::unpack})) return {operands_of(c)};
  if (c.operation == Operation::pack_halo) return halo_messages(c);
  if (c.operation == Operation::boundary) return ghost_copies(c);
  return {};
}

std::vector<std::int32_t> indices_of(const Case& c) {
  std::minstd_rand random(3);
  const Index count = index_count(c);
  const Index places = c.index_run * (c.rows_per_index - 1) + 1;  // For a run, in its groups.
  std::vector<std::int32_t> indices;
  indices.reserve(static_cast<std::size_t>(count));
  for (Index i = 0; i < count; i += c.index_run) {
    const Index first = i * c.rows_per_index + static_cast<Index>(random()) % places;
    for (Index k = 0; k < c.index_run; ++k) indices.push_back(static_cast<std::int32_t>(first + k));
  }
  const Index window = c.shuffle_window > 0 ? c.shuffle_window : count;
  for (Index i = 0; c.shuffles_indices && i < count; i += window) {
    std::shuffle(indices.begin() + i, indices.begin() + std::min(i + window, count), random);
  }
  return indices;
}

Index bytes_of(const Case& c) {
  const Layout whole = operands_of(c)[0];
  Index count = whole.count();
  if (c.works_in_place()) {
    count = written_ghosts(c);
  } else if (c.operation == Operation::fill_halo) {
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

Bytes fill_element(const Case& c) {
  if (c.fills_zeros) return uniform_element(c.array, 0);
  Bytes bytes;
  for (Index i = 0; i < c.array.channels; ++i) append_scalar(bytes, c.array, fill_number(i));
  return bytes;
}

Bytes uniform_element(const Array& array, double number) {
  Bytes bytes;
  for (Index i = 0; i < array.channels; ++i) append_scalar(bytes, array, number);
  return bytes;
}

}  // namespace perf
