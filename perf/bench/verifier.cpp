#include "verifier.hpp"

#include <algorithm>
#include <stdexcept>

namespace perf {
namespace {

constexpr unsigned char background = 0xA5;
/// These trade the chance of seeing a local fault against a few milliseconds for each case.
constexpr Index window_count = 32;
constexpr Index window_elements = 4096;

/// Says what each element of the allocation must hold.
class Oracle {
 public:
  explicit Oracle(const Case& c)
      : case_(c),
        operands_(operands_of(c)),
        value_(fill_element(c.array)),
        one_(uniform_element(c.array, 1)),
        zero_(uniform_element(c.array, 0)),
        coordinates_(c.array.axes.size()) {}

  /// Writes element `at` to `bytes`, unless the case leaves it alone.
  void write(Index at, unsigned char* bytes) {
    if (!locate(at) || !is_selected()) return;
    if (case_.operation == Operation::masked_copy) {
      const Bytes& source = source_pattern();
      const auto first = static_cast<std::size_t>(operands_[2].offset_at(index_)) * value_.size();
      for (std::size_t i = 0; i < value_.size(); ++i)
        bytes[i] = source[(first + i) % source.size()];
    } else {
      std::copy_n(constant().begin(), value_.size(), bytes);
    }
  }

 private:
  /// Sets `index_` to the element's index in the view, and says whether it has one.
  bool locate(Index at) {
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

  Index diagonal() const { return index_.back() - index_[index_.size() - 2]; }

  bool is_in_halo() const {
    for (std::size_t axis = 0; axis < index_.size(); ++axis) {
      const Index from_end = operands_[0].extents[axis] - 1 - index_[axis];
      if (std::min(index_[axis], from_end) < case_.halo_width) return true;
    }
    return false;
  }

  bool is_selected() const {
    if (case_.has_mask()) {
      const Bytes& mask = mask_pattern(case_.mask);
      return mask[static_cast<std::size_t>(operands_[1].offset_at(index_)) % mask.size()] != 0;
    }
    if (case_.operation == Operation::fill_halo) return is_in_halo();
    return case_.part == stridefill::Part::full || diagonal() >= 0;
  }

  const Bytes& constant() const {
    if (case_.operation == Operation::set_identity) return diagonal() == 0 ? one_ : zero_;
    if (case_.operation == Operation::sparse_rows) {
      return index_[1] == operands_[0].extents[1] / 2 ? one_ : zero_;
    }
    return value_;
  }

  const Case& case_;
  Layouts operands_;
  Bytes value_, one_, zero_;
  Indices coordinates_;
  Indices index_;
};

/// Where the windows start, in elements.
Indices window_starts(const Case& c) {
  const Index last = c.array.allocated() - window_elements;
  const Layout view = nest_loops(operands_of(c))[0];
  Indices starts = {last, view.offset - window_elements / 2, view.end() - window_elements / 2};
  for (Index i = 0; i < window_count; ++i) starts.push_back(last / window_count * i);
  for (Index& start : starts) start = std::clamp<Index>(start, 0, last);
  return starts;
}

}  // namespace

Verifier::Verifier(const Case& c, bool everything) {
  const Index allocated = c.array.allocated();
  const Index size = c.array.element_size();
  everything = everything || allocated <= window_count * window_elements;
  const Index length = everything ? allocated : window_elements;
  Oracle oracle(c);
  for (const Index start : everything ? Indices{0} : window_starts(c)) {
    const Index guard = start + length == allocated ? guard_bytes : 0;
    Bytes expected(static_cast<std::size_t>(length * size + guard), background);
    for (Index i = 0; i < length; ++i) oracle.write(start + i, expected.data() + i * size);
    windows_.push_back({static_cast<std::size_t>(start * size), std::move(expected)});
  }
}

void Verifier::check(const Workspace::Buffer& destination, const std::function<void()>& run) const {
  Bytes bytes;
  for (const Window& window : windows_) {
    bytes.assign(window.expected.size(), background);
    destination.upload(bytes.data(), bytes.size(), window.first_byte);
  }
  run();
  for (const Window& window : windows_) {
    bytes.resize(window.expected.size());
    destination.download(bytes.data(), bytes.size(), window.first_byte);
    if (bytes == window.expected) continue;
    const auto [found, wanted] = std::mismatch(bytes.begin(), bytes.end(), window.expected.begin());
    const std::size_t at = window.first_byte + static_cast<std::size_t>(found - bytes.begin());
    throw std::runtime_error("wrong bytes: byte " + std::to_string(at) + " is " +
                             std::to_string(*found) + " and should be " + std::to_string(*wanted));
  }
}

}  // namespace perf
