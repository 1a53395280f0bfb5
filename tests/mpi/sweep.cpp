// The oracle: the definition of the exchange, one cell at a time.

#include "problem.hpp"

namespace stridefill::test {
namespace {

Bits with_sign_changed(Bits bits, const Element& element) {
  const bool is_complex = element.type == ElementType::complex_f64;
  bits[element.size - 1] ^= 0x80U;
  if (is_complex) bits[element.size / 2 - 1] ^= 0x80U;
  return bits;
}

/// What a ghost in layer `k` becomes, if `x` is the cell that it copies and `v` its rule's value.
/// Each result passes through memory, so that no two operations are fused.
template <class T>
double computed(const SideSpec& rule, int side, int channel, int k, bool on_nodes, T x, T v) {
  volatile T ghost = x;
  if (rule.adds) ghost = x + v;
  if (rule.kind == Side::Kind::dirichlet) {
    ghost = 2 * v;
    ghost = ghost - x;
  } else if (rule.kind == Side::Kind::neumann) {
    ghost = static_cast<T>(2 * k - (on_nodes ? 0 : 1)) * static_cast<T>(cell_size);
    ghost = ghost * v;
    ghost = x + ghost;
  }
  const bool points_inwards = side == 0 ? ghost >= 0 : ghost <= 0;
  return (rule.outward >> channel) % 2 == 1 && points_inwards ? 0 : static_cast<double>(ghost);
}

/// What a cell holds once the first `filled` axes have been filled.
Bits after(std::size_t filled, const FieldSpec& field, Point place, Point index, int channel) {
  if (filled == 0) return field.initial(place, index, channel);
  const std::size_t number = filled - 1;
  const AxisSpec& axis = field.axes[number];
  const int n = axis.interior(place[number]);
  if (index[number] >= 0 && index[number] < n) return after(number, field, place, index, channel);

  const int side = index[number] < 0 ? 0 : 1;
  const SideSpec& rule = field.side(place, number, side);
  const bool is_at_end = axis.ends_at(place[number], side);
  const Bits value = field.value(rule, place, index, channel);
  const int layer = side == 0 ? -index[number] : index[number] - n + 1;
  Bits bits{};
  if (axis.wraps || !is_at_end) {
    place[number] = (place[number] + (side == 0 ? axis.blocks() - 1 : 1)) % axis.blocks();
    const int length = side == 0 ? axis.interior(place[number]) : n;
    index[number] = copied_index(Side::Kind::periodic, index[number], length, axis.on_nodes);
    bits = after(number, field, place, index, channel);
  } else if (rule.kind == Side::Kind::skip) {
    bits = after(number, field, place, index, channel);
  } else if (rule.kind == Side::Kind::constant) {
    return value;
  } else {
    // In a thin block this is a ghost again, which the neighbour fills.
    index[number] = copied_index(rule.kind, index[number], n, axis.on_nodes);
    bits = after(filled, field, place, index, channel);
  }
  const bool negates = is_at_end && (rule.negated >> channel) % 2 == 1;
  if (negates) bits = with_sign_changed(bits, field.element);
  if (!is_at_end || (!rule.has_value() && rule.outward == 0)) return bits;
  const double x = to_number(bits, field.element);
  const double v = to_number(value, field.element);
  return to_bits(field.element.type == ElementType::f32
                     ? computed(rule, side, channel, layer, axis.on_nodes, static_cast<float>(x),
                                static_cast<float>(v))
                     : computed(rule, side, channel, layer, axis.on_nodes, x, v),
                 field.element);
}

}  // namespace

int copied_index(Side::Kind kind, int index, int n, bool on_nodes) {
  if (kind == Side::Kind::nearest) return index < 0 ? 0 : n - 1;
  const int shared = on_nodes || kind == Side::Kind::reflect ? 1 : 0;
  if (kind == Side::Kind::periodic) return index < 0 ? index + n - shared : index - n + shared;
  return index < 0 ? -1 - index + shared : 2 * n - 1 - index - shared;
}

Bits swept(const FieldSpec& field, const Point& place, const Point& index, int channel) {
  int ghost_axes = 0;
  for (std::size_t axis = 0; axis < field.axes.size(); ++axis) {
    if (index[axis] < 0 || index[axis] >= field.axes[axis].interior(place[axis])) ++ghost_axes;
  }
  const bool is_left_alone = ghost_axes > 1 && !field.has_corners;
  return after(is_left_alone ? 0 : field.axes.size(), field, place, index, channel);
}

}  // namespace stridefill::test
