#include <stridefill/boundary.hpp>

#include <algorithm>

#include "core/interface/message.hpp"

namespace stridefill {

void Boundary::refuse_axis(int axis) {
  detail::refuse("Boundary", "no array has an axis ", axis, "; rules number the axes from 0 to ",
                 max_rank - 1, ", with the channel axis left out");
}

const Side& Boundary::skipped() noexcept {
  static const Side skip;
  return skip;
}

int Boundary::name_axis(int axis) {
  named_axes_ = std::max(named_axes_, checked(axis) + 1);
  return axis;
}

Boundary& Boundary::low(int axis, const Side& side) & {
  low_[name_axis(axis)].side = side;
  return *this;
}

Boundary& Boundary::high(int axis, const Side& side) & {
  high_[name_axis(axis)].side = side;
  return *this;
}

Boundary& Boundary::on_nodes(int axis) & {
  on_nodes_[name_axis(axis)] = true;
  return *this;
}

}  // namespace stridefill
