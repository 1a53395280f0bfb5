#include "cases/array_syntax.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string_view>

#include <stridefill/index_list.hpp>

namespace perf {
namespace {

using stridefill::ElementType;

constexpr std::size_t max_text_size = 1000;
constexpr Index max_channels = 4;
/// Bounds every number and the allocation's bytes, so that no sum of a few of them overflows.
constexpr Index max_number = Index{1} << 60;

struct ScalarType {
  std::string_view name;
  ElementType type;
  std::size_t size;
};

constexpr ScalarType scalar_types[] = {
    {"u8", ElementType::u8, 1},     {"i8", ElementType::i8, 1},   {"u16", ElementType::u16, 2},
    {"i16", ElementType::i16, 2},   {"u32", ElementType::u32, 4}, {"i32", ElementType::i32, 4},
    {"u64", ElementType::u64, 8},   {"i64", ElementType::i64, 8}, {"f16", ElementType::f16, 2},
    {"bf16", ElementType::bf16, 2}, {"f32", ElementType::f32, 4}, {"f64", ElementType::f64, 8}};

class Parser {
 public:
  explicit Parser(const std::string& text) : text_(text) { array_.text = text; }

  Array parse() {
    read_type();
    read_shape();
    read_order();
    if (accept('[')) read_slices();
    if (next() != text_.size()) fail(at_, "expected the end of the array");
    return array_;
  }

 private:
  [[noreturn]] void fail(std::size_t position, const std::string& problem) const {
    std::string shown = text_;
    std::replace_if(
        shown.begin(), shown.end(), [](unsigned char c) { return std::isprint(c) == 0; }, '?');
    throw std::invalid_argument("bad array: " + problem + "\n  " + shown + "\n  " +
                                std::string(position, ' ') + "^");
  }

  /// Skips spaces, and returns the position of what follows.
  std::size_t next() { return at_ = std::min(text_.find_first_not_of(' ', at_), text_.size()); }

  bool accept(char wanted) {
    if (next() == text_.size() || text_[at_] != wanted) return false;
    ++at_;
    return true;
  }

  void expect(char wanted, const std::string& description) {
    if (!accept(wanted)) fail(at_, "expected " + description);
  }

  std::optional<Index> optional_number() {
    Index value = 0;
    const auto [end, error] =
        std::from_chars(text_.data() + next(), text_.data() + text_.size(), value);
    if (error == std::errc::invalid_argument) return std::nullopt;
    if (error != std::errc() || value > max_number || value < -max_number) {
      fail(at_, "this number is too large");
    }
    at_ = static_cast<std::size_t>(end - text_.data());
    return value;
  }

  Index number(Index least, Index most, const std::string& description) {
    const std::size_t start = next();
    const auto value = optional_number();
    if (!value || *value < least || *value > most) fail(start, "expected " + description);
    return *value;
  }

  void read_type() {
    const std::size_t start = next();
    at_ = std::min(text_.find_first_of("x[ ", start), text_.size());
    array_.type = text_.substr(start, at_ - start);
    std::string names;
    for (const ScalarType& known : scalar_types) {
      if (known.name == array_.type) array_.scalar = {known.type, known.size};
      names.append(" ").append(known.name);
    }
    if (array_.scalar.size == 0) fail(start, "expected an element type, one of" + names);
    if (accept('x')) array_.channels = number(1, max_channels, "1 to 4 channels");
  }

  void read_shape() {
    expect('[', "'[' and the shape");
    // Channels take an axis of their own in a call.
    const std::size_t most_axes = stridefill::max_rank - (array_.channels > 1 ? 1U : 0U);
    Index bytes = array_.element_size();
    do {
      const std::size_t start = next();
      if (array_.axes.size() == most_axes) {
        fail(start, "this array can have at most " + std::to_string(most_axes) + " axes");
      }
      const Index extent = number(1, max_number, "an extent of 1 or more");
      if (extent > max_number / bytes) fail(start, "the array is larger than any memory");
      bytes *= extent;
      array_.axes.push_back({extent, 0, 1, extent});
    } while (accept(','));
    expect(']', "',' or ']'");
  }

  void read_order() {
    auto& order = array_.order;
    order.resize(array_.axes.size());
    std::iota(order.begin(), order.end(), 0);
    if (accept('F')) {
      std::reverse(order.begin(), order.end());
    } else if (!accept('C') && accept('(')) {
      const auto last = static_cast<Index>(order.size()) - 1;
      for (auto axis = order.begin(); axis != order.end(); ++axis) {
        if (axis != order.begin()) expect(',', "',': the order names every axis");
        const std::size_t start = next();
        *axis = static_cast<std::size_t>(number(0, last, "an axis, 0 to " + std::to_string(last)));
        if (std::find(order.begin(), axis, *axis) != axis) fail(start, "this axis is named twice");
      }
      expect(')', "')': the order has named every axis");
    }
  }

  void read_slices() {
    auto axis = array_.axes.begin();
    do {
      if (axis == array_.axes.end()) fail(next(), "there are more slices than axes");
      read_slice(*axis++);
    } while (accept(','));
    expect(']', "',' or ']'");
  }

  /// An index up to `most`, if there is one. A negative one counts from the end.
  std::optional<Index> optional_index(const Axis& axis, Index most) {
    const std::size_t start = next();
    const auto index = optional_number();
    if (!index) return index;
    if (*index < -axis.extent || *index > most) {
      fail(start, "this index is outside an axis of extent " + std::to_string(axis.extent));
    }
    return *index < 0 ? *index + axis.extent : *index;
  }

  void read_slice(Axis& axis) {
    const std::size_t start = next();
    const auto begin = optional_index(axis, axis.extent - 1);
    if (!accept(':')) {
      if (!begin) fail(start, "expected an index or a slice such as 2:10:2");
      axis = {axis.extent, *begin, 1, 1, true};
      return;
    }
    const auto end = optional_index(axis, axis.extent);
    if (accept(':')) {
      const std::size_t step_start = next();
      axis.step = optional_number().value_or(1);
      if (axis.step == 0) fail(step_start, "a step cannot be 0");
    }
    const bool forward = axis.step > 0;
    axis.first = begin.value_or(forward ? 0 : axis.extent - 1);
    const Index span =
        forward ? end.value_or(axis.extent) - axis.first : axis.first - end.value_or(-1);
    if (span <= 0) fail(start, "this slice is empty");
    axis.count = (span - 1) / std::abs(axis.step) + 1;
    if (axis.count == 1) axis.step = 1;
  }

  const std::string& text_;
  std::size_t at_ = 0;
  Array array_;
};

}  // namespace

Index Array::allocated() const {
  Index count = 1;
  for (const Axis& axis : axes) count *= axis.extent;
  return count;
}

Array parse_array(const std::string& text) {
  if (text.size() > max_text_size) {
    throw std::invalid_argument("bad array: it has more than " + std::to_string(max_text_size) +
                                " characters");
  }
  return Parser(text).parse();
}

std::string shaped(const std::string& type, const Indices& extents, const std::string& rest) {
  std::string text = type;
  for (const Index extent : extents) text += (text == type ? "[" : ",") + std::to_string(extent);
  return text + "]" + rest;
}

}  // namespace perf
