/// \file
/// A side's rule as plain numbers, which can be sent and compared.
#pragma once

#include <cstdint>
#include <vector>

#include <stridefill/boundary.hpp>

namespace stridefill::mpi {

/// For each channel, 1 if its sign changes; empty if none does. An array with no channel axis has
/// one channel.
using Signs = std::vector<std::uint8_t>;

/// The signs that change under one of the two, but not under both.
Signs combined(const Signs& first, const Signs& second);

/// A `Side`, once it has met the field's element type and channels.
struct Rule {
  Side::Kind kind = Side::Kind::skip;
  Signs negated;
  std::vector<unsigned char> constant;  ///< One element, or one for each channel.

  bool operator!=(const Rule& other) const {
    return kind != other.kind || negated != other.negated || constant != other.constant;
  }
};

Rule to_rule(const Side& side, const Element& element, std::int64_t channels);
Side to_side(const Rule& rule, const Element& element);

/// The rule, with these signs of its constant changed if it has one.
Rule with_negated_constant(Rule rule, const Signs& signs, const Element& element);

}  // namespace stridefill::mpi
