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

Side plain_side(const FieldSpec& field, const SideSpec& spec) {
  switch (spec.kind) {
    case Side::Kind::skip:
      return Side::skip();
    case Side::Kind::nearest:
      return Side::nearest();
    case Side::Kind::mirror:
      return Side::mirror();
    case Side::Kind::reflect:
      return Side::reflect();
    case Side::Kind::periodic:
      return Side::periodic();
    case Side::Kind::constant:
      break;
  }
  if (!spec.per_channel) return Side::constant({field.element, field.constant(spec, 0).data()});
  Value value = Value::no_channels();
  for (int channel = 0; channel < field.channels; ++channel) {
    value.add_channel({field.element, field.constant(spec, channel).data()});
  }
  return Side::constant(value);
}

Side side_of(const FieldSpec& field, const SideSpec& spec) {
  Side side = plain_side(field, spec);
  if (spec.negated == 0) return side;
  if (field.channels == 0) return side.negating();
  std::vector<int> listed;
  for (int channel = 0; channel < field.channels; ++channel) {
    if ((spec.negated >> channel) % 2 == 1) listed.push_back(channel);
  }
  return side.negating(listed);
}

}  // namespace

int AxisSpec::width(int block, int side) const {
  return bare_walls && ends_at(block, side) ? 0 : widths[static_cast<size_t>(side)];
}

int AxisSpec::start(int block) const {
  return std::accumulate(interiors.begin(), interiors.begin() + block, 0) - (on_nodes ? block : 0);
}

const SideSpec& FieldSpec::side(const Point& place, size_t axis, int side) const {
  const int variant = rules_vary ? std::accumulate(place.begin(), place.end(), 0) % 2 : 0;
  return axes[axis].sides[static_cast<size_t>(side)][static_cast<size_t>(variant)];
}

Boundary FieldSpec::boundary(const Point& place) const {
  Boundary rules;
  if (!has_corners) rules.without_corners();
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    const int number = static_cast<int>(axis);
    rules.low(number, side_of(*this, side(place, axis, 0)));
    rules.high(number, side_of(*this, side(place, axis, 1)));
    if (axes[axis].on_nodes) rules.on_nodes(number);
  }
  return rules;
}

Bits FieldSpec::constant(const SideSpec& side, int channel) const {
  return bits_of(side.constant_seed + static_cast<unsigned>(side.per_channel ? channel : 0),
                 element);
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
  return bits_of(is_ghost ? ~key * 65537 + block : key, element);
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
    : field_(field), place_(place), memory_(queue, {0}) {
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
  const std::int64_t cells =
      std::accumulate(extents_.begin(), extents_.end(), std::int64_t{1}, std::multiplies<>());
  for (std::int64_t cell = 0; cell < cells; ++cell) {
    Point index{};
    std::int64_t rest = cell;
    for (size_t axis = 0; axis < field_.axes.size(); ++axis) {
      index[axis] =
          static_cast<int>(rest % extents_[axis]) - field_.axes[axis].width(place_[axis], 0);
      rest /= extents_[axis];
    }
    const auto channel = static_cast<int>(rest);
    std::memcpy(&all[offset_of(index, channel)], value(index, channel).data(), field_.element.size);
  }
  return all;
}

Bits BlockArray::cell_in(const std::vector<unsigned char>& memory, const Point& index,
                         int channel) const {
  Bits bits{};
  std::memcpy(bits.data(), &memory[offset_of(index, channel)], field_.element.size);
  return bits;
}

}  // namespace stridefill::test
