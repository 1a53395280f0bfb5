#include "problem.hpp"

#include <cstring>
#include <numeric>

#include "harness/random.hpp"

namespace stridefill::test {
namespace {

using std::size_t;

Bits bits_of(std::uint64_t seed, const Element& element) {
  Random random(seed);
  const std::uint64_t words[2] = {random.bits(), random.bits()};
  Bits bits{};
  std::memcpy(bits.data(), words, element.size);
  return bits;
}

std::vector<int> channels_in(unsigned bits) {
  std::vector<int> listed;
  for (int channel = 0; bits >> channel != 0; ++channel) {
    if ((bits >> channel) % 2 == 1) listed.push_back(channel);
  }
  return listed;
}

template <class T>
Bits bits_as(double number) {
  const auto element = static_cast<T>(number);
  Bits bits{};
  std::memcpy(bits.data(), &element, sizeof element);
  return bits;
}

template <class T>
double number_as(const Bits& bits) {
  T element{};
  std::memcpy(&element, bits.data(), sizeof element);
  return static_cast<double>(element);
}

}  // namespace

Bits to_bits(double number, const Element& element) {
  if (element.type == ElementType::i32) return bits_as<std::int32_t>(number);
  return element.type == ElementType::f32 ? bits_as<float>(number) : bits_as<double>(number);
}

double to_number(const Bits& bits, const Element& element) {
  if (element.type == ElementType::i32) return number_as<std::int32_t>(bits);
  return element.type == ElementType::f32 ? number_as<float>(bits) : number_as<double>(bits);
}

int AxisSpec::width(int block, int side) const {
  return (wall_widths && ends_at(block, side) ? *wall_widths : widths)[static_cast<size_t>(side)];
}

int AxisSpec::start(int block) const {
  return std::accumulate(interiors.begin(), interiors.begin() + block, 0) - (on_nodes ? block : 0);
}

const SideSpec& FieldSpec::side(const Point& place, size_t axis, int side) const {
  const int variant = rules_vary ? std::accumulate(place.begin(), place.end(), 0) % 2 : 0;
  return axes[axis].sides[static_cast<size_t>(side)][static_cast<size_t>(variant)];
}

Bits FieldSpec::element_from(std::uint64_t key) const {
  if (holds == Holds::bits) return bits_of(key, element);
  Random random(key);
  const auto whole = static_cast<double>(random.between(1, 1000) * (random.one_in(2) ? 1 : -1));
  return to_bits(holds == Holds::fractions ? whole / 7 : whole, element);
}

Bits FieldSpec::value(const SideSpec& side, const Point& place, const Point& index,
                      int channel) const {
  std::uint64_t key = side.constant_seed + static_cast<unsigned>(side.per_channel ? channel : 0);
  for (size_t axis = 0; side.has_array && axis < axes.size(); ++axis) {
    key = key * 1009 + static_cast<unsigned>(50 * place[axis] + index[axis] + 10);
  }
  return element_from(key);
}

void for_each_cell(const FieldSpec& field, const Point& place,
                   const std::function<void(const Point&, int)>& visit) {
  int cells = std::max(field.channels, 1);
  for (size_t axis = 0; axis < field.axes.size(); ++axis)
    cells *= field.axes[axis].extent(place[axis]);
  for (int cell = 0; cell < cells; ++cell) {
    Point index{};
    int rest = cell;
    for (size_t axis = 0; axis < field.axes.size(); ++axis) {
      const int extent = field.axes[axis].extent(place[axis]);
      index[axis] = rest % extent - field.axes[axis].width(place[axis], 0);
      rest /= extent;
    }
    visit(index, rest);
  }
}

Bits FieldSpec::initial(const Point& place, const Point& index, int channel) const {
  std::uint64_t key = seed + static_cast<unsigned>(channel);
  std::uint64_t block = 1;
  bool is_ghost = false;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    key = key * 1009 + static_cast<unsigned>(axes[axis].start(place[axis]) + index[axis] + 100);
    block = block * 13 + static_cast<unsigned>(place[axis]);
    is_ghost = is_ghost || index[axis] < 0 || index[axis] >= axes[axis].interior(place[axis]);
  }
  // Ranks agree on a node that they share, but not on a ghost.
  return element_from(is_ghost || is_deposit ? ~key * 65537 + block : key);
}

FieldSpec FieldSpec::undivided() const {
  FieldSpec whole = *this;
  for (AxisSpec& axis : whole.axes) {
    const int last = axis.blocks() - 1;
    axis.interiors = {axis.start(last) + axis.interior(last)};
    if (!axis.wraps) continue;
    for (auto& variants : axis.sides) variants[0].kind = Side::Kind::periodic;
  }
  return whole;
}

BlockArray::BlockArray(const Queue& queue, const FieldSpec& field, const Point& place,
                       std::uint64_t seed)
    : queue_(queue), field_(field), place_(place), memory_(queue, {0}) {
  Random random(seed);
  for (size_t axis = 0; axis < field.axes.size(); ++axis) {
    extents_.push_back(field.axes[axis].extent(place[axis]));
  }
  extents_.push_back(std::max(field.channels, 1));
  if (field.channels > 0) channel_axis_ = static_cast<int>(random.index(extents_.size()));

  std::vector<size_t> order(extents_.size());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  strides_.resize(order.size());
  std::int64_t elements = 1;
  for (const size_t axis : order) {
    const bool is_reversed = random.one_in(8);
    strides_[axis] = is_reversed ? -elements : elements;
    if (is_reversed) origin_ += elements * (extents_[axis] - 1);
    elements *= extents_[axis] + (random.one_in(4) ? 1 : 0);
  }
  memory_ = Buffer<unsigned char>(queue, {static_cast<size_t>(elements) * field.element.size});
  memory_.upload(bytes_with(
      [&](const Point& index, int channel) { return field.initial(place, index, channel); }));
}

View<void> BlockArray::view() const {
  Memory memory = memory_.view().descriptor().memory;
  memory.byte_offset += origin_ * static_cast<std::int64_t>(field_.element.size);
  const View<void> all = untyped_view(memory, field_.element, extents_, strides_);
  const int last = all.rank() - 1;
  if (channel_axis_ < 0) return all.at(last, 0);
  std::vector<int> axes(field_.axes.size());
  std::iota(axes.begin(), axes.end(), 0);
  axes.insert(axes.begin() + channel_axis_, last);
  return channels(all.permute(axes), channel_axis_);
}

std::vector<int> BlockArray::widths(int side) const {
  std::vector<int> list;
  for (size_t axis = 0; axis < field_.axes.size(); ++axis) {
    list.push_back(field_.axes[axis].width(place_[axis], side));
  }
  return list;
}

SideValue BlockArray::value_of(size_t axis, int side) const {
  const SideSpec& spec = field_.side(place_, axis, side);
  const Element& element = field_.element;
  if (!spec.has_array) {
    if (!spec.per_channel) return Value(element, field_.value(spec, {}, {}, 0).data());
    Value value = Value::no_channels();
    for (int channel = 0; channel < field_.channels; ++channel) {
      value.add_channel({element, field_.value(spec, {}, {}, channel).data()});
    }
    return value;
  }
  // The array is the side's slab of another block, or of its first channel alone.
  std::vector<unsigned char> bytes;
  for_each_cell(field_, place_, [&](const Point& index, int channel) {
    const Bits bits = field_.value(spec, place_, index, channel);
    bytes.insert(bytes.end(), bits.begin(),
                 bits.begin() + static_cast<std::ptrdiff_t>(element.size));
  });
  const Buffer<unsigned char> memory(queue_, {bytes.size()});
  memory.upload(bytes);
  std::vector<std::int64_t> strides{1};
  std::vector<int> axes;
  for (size_t own = 0; own < field_.axes.size(); ++own) {
    strides.push_back(strides.back() * extents_[own]);
    const int number = static_cast<int>(own);
    axes.push_back(channel_axis_ >= 0 && number >= channel_axis_ ? number + 1 : number);
  }
  View<void> slab = untyped_view(memory.view().descriptor().memory, element, extents_, strides);
  const int width = field_.axes[axis].width(place_[axis], side);
  const std::int64_t first = side == 0 ? 0 : extents_[axis] - width;
  slab = slab.slice(static_cast<int>(axis), first, first + width);
  if (spec.per_channel) {
    axes.push_back(channel_axis_);
  } else {
    slab = slab.at(slab.rank() - 1, 0);
  }
  return View<void, std::shared_ptr<const void>>(along(slab, axes).descriptor(),
                                                 memory.view().owner());
}

Side BlockArray::side_of(size_t axis, int side) const {
  const SideSpec& spec = field_.side(place_, axis, side);
  Side rule;
  switch (spec.kind) {
    case Side::Kind::skip:
      break;
    case Side::Kind::nearest:
      rule = Side::nearest();
      break;
    case Side::Kind::mirror:
      rule = Side::mirror();
      break;
    case Side::Kind::reflect:
      rule = Side::reflect();
      break;
    case Side::Kind::periodic:
      rule = Side::periodic();
      break;
    case Side::Kind::constant:
      rule = Side::constant(value_of(axis, side));
      break;
    case Side::Kind::dirichlet:
      rule = Side::dirichlet(value_of(axis, side));
      break;
    case Side::Kind::neumann:
      rule = Side::neumann(value_of(axis, side), cell_size);
      break;
  }
  const bool lists = field_.channels > 0;
  if (spec.negated != 0) rule = lists ? rule.negating(channels_in(spec.negated)) : rule.negating();
  if (spec.adds) rule = rule.plus(value_of(axis, side));
  if (spec.outward != 0) rule = lists ? rule.outward(channels_in(spec.outward)) : rule.outward();
  return rule;
}

Boundary BlockArray::boundary() const {
  Boundary rules;
  if (!field_.has_corners) rules.without_corners();
  for (size_t axis = 0; axis < field_.axes.size(); ++axis) {
    const int number = static_cast<int>(axis);
    rules.low(number, side_of(axis, 0)).high(number, side_of(axis, 1));
    if (field_.axes[axis].on_nodes) rules.on_nodes(number);
  }
  return rules;
}

std::vector<unsigned char> BlockArray::bytes() const {
  std::vector<unsigned char> all(memory_.size());
  memory_.download(all);
  return all;
}

size_t BlockArray::offset_of(const Point& index, int channel) const {
  std::int64_t element = origin_ + channel * strides_.back();
  for (size_t axis = 0; axis < field_.axes.size(); ++axis) {
    element += (index[axis] + field_.axes[axis].width(place_[axis], 0)) * strides_[axis];
  }
  return static_cast<size_t>(element) * field_.element.size;
}

std::vector<unsigned char> BlockArray::bytes_with(const CellFunction& value) const {
  constexpr unsigned char gap = 0xA5;
  std::vector<unsigned char> all(memory_.size(), gap);
  for_each_cell(field_, place_, [&](const Point& index, int channel) {
    std::memcpy(&all[offset_of(index, channel)], value(index, channel).data(), field_.element.size);
  });
  return all;
}

Bits BlockArray::cell_in(const std::vector<unsigned char>& memory, const Point& index,
                         int channel) const {
  Bits bits{};
  std::memcpy(bits.data(), &memory[offset_of(index, channel)], field_.element.size);
  return bits;
}

}  // namespace stridefill::test
