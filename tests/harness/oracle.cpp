#include "oracle.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "numbers.hpp"

namespace stridefill::test {
namespace {

class Interpreter {
 public:
  Interpreter(const Step& step, std::vector<Bytes>& allocations)
      : step_(step), allocations_(allocations), index_(step.destination.extents.size()) {}

  void run() {
    if (has_index_list(step_.operation)) read_indices();
    const Array& destination = step_.destination;
    if (count_of(destination.extents) == 0) return;
    if (step_.operation == Operation::fill_boundary) {
      return sweep_boundary(step_, allocations_);
    }
    do {
      if (step_.operation == Operation::scatter && step_.accumulates) {
        for (const std::int64_t place :
             all_places_[static_cast<std::size_t>(index_[listed_axis()])])
          write(source_slice(place));
      } else if (const unsigned char* bits = new_bits()) {
        write(bits);
      }
    } while (advance(index_, destination.extents));
  }

 private:
  void write(const unsigned char* bits) {
    const Array& destination = step_.destination;
    if (step_.accumulates || step_.source.converted) {
      return deliver(step_.source.element, bits, destination.element, element_of(destination),
                     step_.accumulates);
    }
    std::memmove(element_of(destination), bits, destination.element.size);
  }

  /// What the current element becomes, or null if it is left alone.
  const unsigned char* new_bits() {
    static constexpr std::array<unsigned char, max_element_size> zero{};
    switch (step_.operation) {
      case Operation::fill:
        return bits_of(step_.value);
      case Operation::masked_fill:
        return selected() ? bits_of(step_.value) : nullptr;
      case Operation::masked_copy:
        return selected() ? with_sign(element_of(step_.source)) : nullptr;
      case Operation::masked_copy_or_zero:
        return selected() ? with_sign(element_of(step_.source)) : zero.data();
      case Operation::set_identity:
        return identity_bits();
      case Operation::fill_halo:
        return in_halo() ? bits_of(step_.value) : nullptr;
      case Operation::fill_indexed:
        return place_in_list() >= 0 ? bits_of(step_.value) : nullptr;
      case Operation::copy:
      case Operation::upload:
      case Operation::download:
        return with_sign(element_of(step_.source));
      case Operation::pack:
        return with_sign(packed_element());
      case Operation::unpack:
        return with_sign(unpacked_element());
      case Operation::gather:
        return source_slice(list_[static_cast<std::size_t>(index_[listed_axis()])]);
      case Operation::scatter:
        return source_slice(place_in_list());
      case Operation::fill_boundary:
        break;
    }
    return nullptr;
  }

  /// The source's element at `bits`, negated if the source is.
  const unsigned char* with_sign(const unsigned char* bits) {
    if (!step_.source.negated) return bits;
    std::memcpy(negated_.data(), bits, step_.source.element.size);
    negate(step_.source.element, negated_.data());
    return negated_.data();
  }

  /// Of a face's `rank` axes, the one that changes `n`th fastest along its buffer.
  std::size_t nth_fastest(std::size_t n, std::size_t rank) const {
    return step_.order == Order::column_major ? n : rank - 1 - n;
  }

  const unsigned char* packed_element() const {
    const Array& face = step_.source;
    const unsigned char* element = first_of(face);
    std::int64_t place = index_[0];
    for (std::size_t n = 0; n < face.extents.size(); ++n) {
      const std::size_t axis = nth_fastest(n, face.extents.size());
      element += place % face.extents[axis] * face.byte_strides[axis];
      place /= face.extents[axis];
    }
    return element;
  }

  const unsigned char* unpacked_element() const {
    std::int64_t place = 0;
    std::int64_t weight = 1;
    for (std::size_t n = 0; n < index_.size(); ++n) {
      const std::size_t axis = nth_fastest(n, index_.size());
      place += weight * index_[axis];
      weight *= step_.destination.extents[axis];
    }
    return first_of(step_.source) + place * step_.source.byte_strides[0];
  }

  /// The source's element at the current index, but with `slice` on the listed axis. Null for -1.
  const unsigned char* source_slice(std::int64_t slice) {
    if (slice < 0) return nullptr;
    std::int64_t offset = 0;
    for (std::size_t axis = 0; axis < index_.size(); ++axis) {
      offset += (axis == listed_axis() ? slice : index_[axis]) * step_.source.byte_strides[axis];
    }
    return with_sign(first_of(step_.source) + offset);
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

  std::size_t listed_axis() const { return step_.selector.axes[0]; }

  /// Where the list last names the current index, or -1.
  std::int64_t place_in_list() const {
    const Numbers& places = all_places_[static_cast<std::size_t>(index_[listed_axis()])];
    return places.empty() ? -1 : places.back();
  }

  // Read as unsigned, a negative index is beyond any extent that a scene can hold.
  void read_indices() {
    const Array& list = step_.selector;
    const Array& indexed = step_.operation == Operation::gather ? step_.source : step_.destination;
    all_places_.resize(static_cast<std::size_t>(indexed.extents[listed_axis()]));
    std::uint64_t skipped = 0;
    for (std::int64_t i = 0; i < list.extents[0]; ++i) {
      std::uint64_t index = 0;
      std::memcpy(&index, first_of(list) + i * list.byte_strides[0], list.element.size);
      index -= static_cast<std::uint64_t>(list.first_index);
      if (index < all_places_.size()) {
        all_places_[index].push_back(i);
        list_.push_back(static_cast<std::int64_t>(index));
      } else {
        list_.push_back(-1);
        ++skipped;
      }
    }
    if (step_.skipped) std::memcpy(first_of(*step_.skipped), &skipped, step_.skipped->element.size);
  }

  const Step& step_;
  std::vector<Bytes>& allocations_;
  Numbers index_;
  Numbers list_;                     ///< The indices, with -1 for each that is out of range.
  std::vector<Numbers> all_places_;  ///< The other way round: each index's places in the list.
  std::array<unsigned char, max_element_size> negated_{};
};

}  // namespace

void negate(const Element& element, unsigned char* bytes) {
  using T = ElementType;
  const T type = element.type;
  const bool complex =
      type == T::complex_f32 || type == T::complex_f64 || type == T::complex_long_double;
  const bool x87 = std::numeric_limits<long double>::digits == 64 &&
                   (type == T::long_double || type == T::complex_long_double);
  const std::size_t part = complex ? element.size / 2 : element.size;
  for (std::size_t at = x87 ? 9 : part - 1; at < element.size; at += part) bytes[at] ^= 0x80U;
}

std::vector<Bytes> oracle(const std::vector<Step>& steps, std::vector<Bytes> allocations) {
  for (const Step& step : steps) Interpreter(step, allocations).run();
  return allocations;
}

}  // namespace stridefill::test
