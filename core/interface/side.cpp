#include <stridefill/side.hpp>

#include <algorithm>

#include "core/interface/message.hpp"

namespace stridefill {

using detail::refuse;

namespace {

constexpr std::int64_t mask_bits = 64;

}  // namespace

void detail::ChannelSet::add(const char* operation, std::int64_t channel) {
  if (channel < 0) refuse(operation, "there is no channel ", channel, "; they count from 0");
  if (channel < mask_bits) {
    first_listed |= std::uint64_t{1} << channel;
  } else {
    later.push_back(channel);
  }
  highest = std::max(highest, channel);
}

void detail::ChannelSet::sort() { std::sort(later.begin(), later.end()); }

std::uint64_t detail::ChannelSet::channels_from(std::int64_t first) const noexcept {
  if (all) return ~std::uint64_t{0};
  if (first == 0) return first_listed;
  std::uint64_t bits = 0;
  for (auto channel = std::lower_bound(later.begin(), later.end(), first);
       channel != later.end() && *channel - first < mask_bits; ++channel) {
    bits |= std::uint64_t{1} << (*channel - first);
  }
  return bits;
}

void Side::check_reads_interior(const char* operation) const {
  if (kind_ == Kind::constant) {
    refuse(operation, "a constant side takes no ", operation,
           "; give it the value that it is to have");
  }
  if (kind_ == Kind::skip) {
    refuse(operation, "a skipped side writes nothing, so it takes no ", operation,
           "; choose a rule that copies");
  }
}

void Side::check_can_negate() const {
  check_reads_interior("negating");
  if (kind_ == Kind::dirichlet || kind_ == Kind::neumann) {
    refuse("negating",
           "dirichlet and neumann settle the sign themselves; for another sign in some ",
           "channels, use mirror with negating and plus");
  }
}

Side Side::negating() const {
  check_can_negate();
  Side side = *this;
  side.negated_.all = true;
  return side;
}

Side Side::plus(const SideValue& value) const {
  check_reads_interior("plus");
  if (kind_ == Kind::periodic || value_) {
    refuse("plus", "it follows only nearest, mirror or reflect, and only once; ",
           kind_ == Kind::periodic
               ? "for a jump across a periodic side, copy with accumulating afterwards"
               : "this rule has its value already");
  }
  Side side = *this;
  side.value_ = value;
  return side;
}

Side Side::outward() const {
  check_reads_interior("outward");
  Side side = *this;
  side.outward_.all = true;
  return side;
}

}  // namespace stridefill
