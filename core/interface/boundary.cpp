#include <stridefill/boundary.hpp>

#include <algorithm>

#include "core/interface/message.hpp"

namespace stridefill {
namespace {

int checked_axis(int axis) {
  if (axis < 0 || axis >= max_rank) {
    detail::refuse("Boundary", "no array has an axis ", axis, "; rules number the axes from 0 to ",
                   max_rank - 1, ", with the channel axis left out");
  }
  return axis;
}

}  // namespace

const Side& Boundary::or_default(const std::optional<Side>& side) const noexcept {
  if (side) return *side;
  if (everywhere_) return *everywhere_;
  static const Side skip;
  return skip;
}

int Boundary::name_axis(int axis) {
  named_axes_ = std::max(named_axes_, checked_axis(axis) + 1);
  return axis;
}

Boundary& Boundary::low(int axis, const Side& side) & {
  low_[name_axis(axis)] = side;
  return *this;
}

Boundary& Boundary::high(int axis, const Side& side) & {
  high_[name_axis(axis)] = side;
  return *this;
}

Boundary& Boundary::on_nodes(int axis) & {
  on_nodes_[name_axis(axis)] = true;
  return *this;
}

const Side& Boundary::low_side(int axis) const { return or_default(low_[checked_axis(axis)]); }
const Side& Boundary::high_side(int axis) const { return or_default(high_[checked_axis(axis)]); }
bool Boundary::is_on_nodes(int axis) const { return on_nodes_[checked_axis(axis)]; }

}  // namespace stridefill
