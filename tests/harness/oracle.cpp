#include "oracle.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace stridefill::test {
namespace {

/// Moves to the next index in row-major order. False after the last.
bool advance(Numbers& index, const Numbers& extents) {
  for (std::size_t axis = index.size(); axis-- > 0;) {
    if (++index[axis] < extents[axis]) return true;
    index[axis] = 0;
  }
  return false;
}

class Interpreter {
 public:
  Interpreter(const Step& step, std::vector<Bytes>& allocations)
      : step_(step), allocations_(allocations), index_(step.destination.extents.size()) {}

  void run() {
    if (step_.operation == Operation::fill_indexed) read_indices();
    const Array& destination = step_.destination;
    if (std::count(destination.extents.begin(), destination.extents.end(), 0) > 0) return;
    do {
      if (const unsigned char* bits = new_bits()) {
        std::memmove(element_of(destination), bits, destination.element.size);
      }
    } while (advance(index_, destination.extents));
  }

 private:
  /// What the current element becomes, or null if it is left alone.
  const unsigned char* new_bits() const {
    static constexpr std::array<unsigned char, max_element_size> zero{};
    switch (step_.operation) {
      case Operation::fill:
        return bits_of(step_.value);
      case Operation::masked_fill:
        return selected() ? bits_of(step_.value) : nullptr;
      case Operation::masked_copy:
        return selected() ? element_of(step_.source) : nullptr;
      case Operation::masked_copy_or_zero:
        return selected() ? element_of(step_.source) : zero.data();
      case Operation::set_identity:
        return identity_bits();
      case Operation::fill_halo:
        return in_halo() ? bits_of(step_.value) : nullptr;
      case Operation::fill_indexed:
        return listed() ? bits_of(step_.value) : nullptr;
    }
    return nullptr;
  }

  unsigned char* first_of(const Array& array) const {
    return allocations_[array.allocation].data() + array.offset;
  }

  unsigned char* element_of(const Array& array) const {
    std::int64_t offset = 0;
    for (std::size_t axis = 0; axis < array.extents.size(); ++axis) {
      if (array.extents[axis] != 1) offset += index_[array.axes[axis]] * array.byte_strides[axis];
    }
    return first_of(array) + offset;
  }

  const unsigned char* bits_of(const Paint& paint) const {
    const auto channel = paint.per_channel && step_.channel_axis ? index_[*step_.channel_axis] : 0;
    return &paint.bytes[static_cast<std::size_t>(channel) * step_.destination.element.size];
  }

  bool selected() const {
    const unsigned char* mask = element_of(step_.selector);
    return std::any_of(mask, mask + step_.selector.element.size,
                       [](unsigned char byte) { return byte != 0; }) != step_.selector.inverted;
  }

  const unsigned char* identity_bits() const {
    const std::int64_t k = index_[step_.column_axis] - index_[step_.row_axis];
    if (k == step_.diagonal_offset) return bits_of(step_.value);
    const Part side = k > step_.diagonal_offset ? Part::upper : Part::lower;
    return step_.part == Part::full || step_.part == side ? bits_of(step_.off_diagonal) : nullptr;
  }

  bool in_halo() const {
    const bool omits_channels = step_.low_widths.size() < index_.size();
    std::size_t place = 0;
    for (std::size_t axis = 0; axis < index_.size(); ++axis) {
      if (omits_channels && axis == step_.channel_axis) continue;
      const std::int64_t from_end = step_.destination.extents[axis] - 1 - index_[axis];
      if (index_[axis] < step_.low_widths[place] || from_end < step_.high_widths[place]) {
        return true;
      }
      ++place;
    }
    return false;
  }

  bool listed() const { return listed_[static_cast<std::size_t>(index_[step_.selector.axes[0]])]; }

  // Read as unsigned, a negative index is beyond any extent that a scene can hold.
  void read_indices() {
    const Array& list = step_.selector;
    listed_.resize(static_cast<std::size_t>(step_.destination.extents[list.axes[0]]));
    std::uint64_t skipped = 0;
    for (std::int64_t i = 0; i < list.extents[0]; ++i) {
      std::uint64_t index = 0;
      std::memcpy(&index, first_of(list) + i * list.byte_strides[0], list.element.size);
      if (index < listed_.size()) {
        listed_[index] = true;
      } else {
        ++skipped;
      }
    }
    if (step_.skipped) std::memcpy(first_of(*step_.skipped), &skipped, step_.skipped->element.size);
  }

  const Step& step_;
  std::vector<Bytes>& allocations_;
  Numbers index_;
  std::vector<bool> listed_;
};

}  // namespace

std::vector<Bytes> oracle(const std::vector<Step>& steps, std::vector<Bytes> allocations) {
  for (const Step& step : steps) Interpreter(step, allocations).run();
  return allocations;
}

}  // namespace stridefill::test
