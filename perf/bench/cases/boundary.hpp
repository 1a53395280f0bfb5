/// \file
/// Rules for ghost cells written as text, such as `channels,periodic,mirror/negate=2:nearest`.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "cases/array_syntax.hpp"

namespace perf {

enum class Rule { skip, constant, nearest, mirror, reflect, periodic };

/// How the ghost cells on one side of an axis are filled.
struct SideRule {
  Rule rule = Rule::skip;
  bool negates = false;
  Index negated_channel = -1;  ///< If it negates: the one channel, or -1 for all.

  bool negates_channel(Index channel) const {
    return negates && (negated_channel < 0 || negated_channel == channel);
  }
};

struct AxisRules {
  bool has_ghosts = false;
  bool is_channels = false;
  std::array<SideRule, 2> sides;  ///< Low, then high.
};

/// An entry for each axis of a view.
using Boundary = std::vector<AxisRules>;

/// Reads an entry for each of `rank` axes, or one entry for all. An entry is `none`, `channels`,
/// `RULE` or `LOW:HIGH`. Throws `std::invalid_argument`.
Boundary parse_boundary(const std::string& text, std::size_t rank);

/// The axis marked `channels`, or the rank if there is none.
std::size_t channel_axis(const Boundary& boundary);

/// The index that the ghost cell at index `ghost` copies, on an axis of `extent` cells with `width`
/// ghosts at each end. Expects an interior that is wider than `width`.
Index copied_index(Rule rule, Index ghost, Index extent, Index width);

/// `boundary` with each rule moved `steps` sides on, so that the blocks of a batch differ.
Boundary rotated(Boundary boundary, Index steps);

/// `boundary` as one channel sees it: each side negates all or nothing.
Boundary of_one_channel(Boundary boundary, Index channel);

}  // namespace perf
