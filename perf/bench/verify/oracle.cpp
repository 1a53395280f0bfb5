#include "verify/oracle.hpp"

#include <algorithm>

#include "run/workspace.hpp"

namespace perf {

void read_source_pattern(Index first, std::size_t count, unsigned char* bytes) {
  const Bytes& pattern = source_pattern();
  std::size_t at = static_cast<std::size_t>(first) % pattern.size();
  for (std::size_t i = 0; i < count; ++i) {
    bytes[i] = pattern[at];
    at = at + 1 < pattern.size() ? at + 1 : 0;
  }
}

Oracle::Oracle(const Case& c)
    : case_(c),
      operands_(operands_of(c)),
      value_(fill_element(c)),
      one_(uniform_element(c.array, 1)),
      zero_(uniform_element(c.array, 0)),
      coordinates_(c.array.axes.size()) {
  if (c.has_mask()) mask_ = &mask_pattern(c.mask);
  if (c.has_indices()) indices_ = indices_of(c);
  if (c.is({Operation::fill_indexed, Operation::scatter})) {
    places_.resize(indices_.size());
    for (std::size_t i = 0; i < indices_.size(); ++i) {
      places_[slot_of(indices_[i])] = static_cast<std::int32_t>(i);
    }
  }
  if (c.operation == Operation::pack_halo) messages_ = copies_of(c);
  if (c.works_in_place()) {
    const Index blocks = c.operation == Operation::boundary_batch ? operands_[0].extents[0] : 1;
    for (Index block = 0; block < blocks; ++block) {
      boundaries_.push_back(rotated(c.boundary, block));
    }
  }
}

void Oracle::write(Index at, unsigned char* bytes) {
  if (!locate(at) || !is_selected()) return;
  if (case_.has_indices()) {
    write_indexed(bytes);
  } else if (case_.works_in_place()) {
    write_ghost(bytes);
  } else if (case_.operation == Operation::pack_halo) {
    write_message(at, bytes);
  } else if (case_.has_source()) {
    read(operands_[2].offset_at(index_), bytes);
  } else {
    std::copy_n(constant().begin(), value_.size(), bytes);
  }
}

/// Sets `index_` to the element's index in the view, and says whether it has one.
bool Oracle::locate(Index at) {
  const Array& array = case_.array;
  for (auto axis = array.order.rbegin(); axis != array.order.rend(); ++axis) {
    coordinates_[*axis] = at % array.axes[*axis].extent;
    at /= array.axes[*axis].extent;
  }
  index_.clear();
  for (std::size_t i = 0; i < array.axes.size(); ++i) {
    const Axis& axis = array.axes[i];
    const Index distance = coordinates_[i] - axis.first;
    const Index index = distance / axis.step;
    if (index * axis.step != distance || index < 0 || index >= axis.count) return false;
    if (!axis.fixed) index_.push_back(index);
  }
  return true;
}

bool Oracle::is_selected() const {
  if (mask_ != nullptr) {
    return (*mask_)[static_cast<std::size_t>(operands_[1].offset_at(index_)) % mask_->size()] != 0;
  }
  if (case_.operation == Operation::fill_halo) return is_in_halo();
  return case_.part == stridefill::Part::full || diagonal() >= 0;
}

bool Oracle::is_in_halo() const {
  for (std::size_t axis = 0; axis < index_.size(); ++axis) {
    const Index from_end = operands_[0].extents[axis] - 1 - index_[axis];
    if (std::min(index_[axis], from_end) < case_.halo_width) return true;
  }
  return false;
}

Index Oracle::diagonal() const { return index_.back() - index_[index_.size() - 2]; }

const Bytes& Oracle::constant() const {
  if (case_.operation == Operation::set_identity) return diagonal() == 0 ? one_ : zero_;
  if (case_.operation == Operation::sparse_rows) {
    return index_[1] == operands_[0].extents[1] / 2 ? one_ : zero_;
  }
  return value_;
}

void Oracle::read(Index offset, unsigned char* bytes) const {
  read_source_pattern(offset * case_.array.element_size(), value_.size(), bytes);
}

/// A number that no two listed rows share, and that is below the length of the list for each.
std::size_t Oracle::slot_of(Index row) const {
  const Index run = case_.index_run;
  return static_cast<std::size_t>(row / (run * case_.rows_per_index) * run + row % run);
}

void Oracle::write_indexed(unsigned char* bytes) {
  const Index row = index_[0];
  if (case_.operation == Operation::gather) {
    index_[0] = indices_[static_cast<std::size_t>(row)];
  } else {
    if (slot_of(row) >= places_.size()) return;
    index_[0] = places_[slot_of(row)];
    if (indices_[static_cast<std::size_t>(index_[0])] != row) return;
  }
  if (case_.has_source()) {
    read(operands_[2].offset_at(index_), bytes);
  } else {
    std::copy(value_.begin(), value_.end(), bytes);
  }
}

/// The axes are filled in ascending order, so a cell is traced back through them from the last.
void Oracle::write_ghost(unsigned char* bytes) {
  const Boundary& boundary = boundaries_[static_cast<std::size_t>(index_[0]) % boundaries_.size()];
  const std::size_t channels = channel_axis(boundary);
  const Index channel = channels < index_.size() ? index_[channels] : 0;
  const Index width = case_.halo_width;
  bool is_constant = false;
  bool is_negated = false;
  for (std::size_t left = index_.size(); left > 0 && !is_constant; --left) {
    const std::size_t axis = left - 1;
    const Index extent = operands_[0].extents[axis];
    if (index_[axis] >= width && index_[axis] < extent - width) continue;
    const SideRule& side = boundary[axis].sides[index_[axis] < width ? 0 : 1];
    is_constant = side.rule == Rule::constant;
    is_negated = is_negated != side.negates_channel(channel);
    index_[axis] = copied_index(side.rule, index_[axis], extent, width);
  }
  if (is_constant) {
    std::copy(value_.begin(), value_.end(), bytes);
  } else {
    read(operands_[0].offset_at(index_), bytes);
  }
  if (is_negated) bytes[value_.size() - 1] ^= 0x80;  // The sign of a little-endian number.
}

void Oracle::write_message(Index at, unsigned char* bytes) const {
  const auto starts_after = [](Index offset, const Layouts& message) {
    return offset < message[0].offset;
  };
  const auto& [packed_cells, unused, cells] =
      *std::prev(std::upper_bound(messages_.begin(), messages_.end(), at, starts_after));
  Index rest = at - packed_cells.offset;
  Index offset = cells.offset;
  for (std::size_t axis = 0; axis < cells.rank(); ++axis) {
    offset += rest / packed_cells.strides[axis] * cells.strides[axis];
    rest %= packed_cells.strides[axis];
  }
  read(offset, bytes);
}

}  // namespace perf
