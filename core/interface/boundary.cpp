#include <stridefill/boundary.hpp>

#include <algorithm>

#include "core/interface/message.hpp"

namespace stridefill {
namespace {

constexpr std::int64_t mask_bits = 64;

int checked_axis(int axis) {
  if (axis < 0 || axis >= max_rank) {
    detail::refuse("Boundary", "no array has an axis ", axis, "; rules number the axes from 0 to ",
                   max_rank - 1, ", with the channel axis left out");
  }
  return axis;
}

}  // namespace

void detail::Negation::add(std::int64_t channel) {
  if (channel < 0) refuse("negating", "there is no channel ", channel, "; they count from 0");
  if (channel < mask_bits) {
    first_listed |= std::uint64_t{1} << channel;
  } else {
    later.push_back(channel);
  }
  highest = std::max(highest, channel);
}

void detail::Negation::sort() { std::sort(later.begin(), later.end()); }

std::uint64_t detail::Negation::channels_from(std::int64_t first) const noexcept {
  if (all) return ~std::uint64_t{0};
  if (first == 0) return first_listed;
  std::uint64_t bits = 0;
  for (auto channel = std::lower_bound(later.begin(), later.end(), first);
       channel != later.end() && *channel - first < mask_bits; ++channel) {
    bits |= std::uint64_t{1} << (*channel - first);
  }
  return bits;
}

void Side::check_copies() const {
  if (kind_ == Kind::constant) {
    detail::refuse("negating", "a constant side cannot be negated; give it the negated value");
  }
  if (kind_ == Kind::skip) {
    detail::refuse("negating",
                   "a skipped side writes nothing to negate; choose a rule that copies");
  }
}

Side Side::negating() const {
  check_copies();
  Side side = *this;
  side.negation_.all = true;
  return side;
}

Boundary::Boundary(const Side& everywhere) {
  std::fill_n(low_, max_rank, everywhere);
  std::fill_n(high_, max_rank, everywhere);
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

const Side& Boundary::low_side(int axis) const { return low_[checked_axis(axis)]; }
const Side& Boundary::high_side(int axis) const { return high_[checked_axis(axis)]; }
bool Boundary::is_on_nodes(int axis) const { return on_nodes_[checked_axis(axis)]; }

}  // namespace stridefill
