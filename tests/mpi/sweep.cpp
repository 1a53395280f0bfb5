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

/// The index that a ghost copies under a rule, in an interior of `n`.
int copied_index(Side::Kind kind, int index, int n, bool on_nodes) {
  if (kind == Side::Kind::nearest) return index < 0 ? 0 : n - 1;
  const int shared = on_nodes || kind == Side::Kind::reflect ? 1 : 0;
  if (kind == Side::Kind::periodic) return index < 0 ? index + n - shared : index - n + shared;
  return index < 0 ? -1 - index + shared : 2 * n - 1 - index - shared;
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
  Bits bits{};
  if (axis.wraps || !is_at_end) {
    place[number] = (place[number] + (side == 0 ? axis.blocks() - 1 : 1)) % axis.blocks();
    const int length = side == 0 ? axis.interior(place[number]) : n;
    index[number] = copied_index(Side::Kind::periodic, index[number], length, axis.on_nodes);
    bits = after(number, field, place, index, channel);
  } else if (rule.kind == Side::Kind::skip) {
    bits = after(number, field, place, index, channel);
  } else if (rule.kind == Side::Kind::constant) {
    bits = field.constant(rule, channel);
  } else {
    // In a thin block this is a ghost again, which the neighbour fills.
    index[number] = copied_index(rule.kind, index[number], n, axis.on_nodes);
    bits = after(filled, field, place, index, channel);
  }
  const bool negates = is_at_end && (rule.negated >> channel) % 2 == 1;
  return negates ? with_sign_changed(bits, field.element) : bits;
}

}  // namespace

Bits swept(const FieldSpec& field, const Point& place, const Point& index, int channel) {
  int ghost_axes = 0;
  for (std::size_t axis = 0; axis < field.axes.size(); ++axis) {
    if (index[axis] < 0 || index[axis] >= field.axes[axis].interior(place[axis])) ++ghost_axes;
  }
  const bool is_left_alone = ghost_axes > 1 && !field.has_corners;
  return after(is_left_alone ? 0 : field.axes.size(), field, place, index, channel);
}

}  // namespace stridefill::test
