#include "cases/limit_case.hpp"

#include <algorithm>

#include "run/workspace.hpp"

namespace perf {
namespace {

/// The bytes that a contiguous masked call moves to and from memory, which works in whole sectors.
/// A sector of the destination that is written in part is also read.
Index traffic_of(const Case& c, Index sector_bytes) {
  const Bytes& mask = mask_pattern(c.mask);
  const Index per_sector = sector_bytes / c.array.element_size();
  const Index sectors = static_cast<Index>(mask.size()) / per_sector;
  Index moves = 0;
  for (Index sector = 0; sector < sectors; ++sector) {
    const auto first = mask.begin() + sector * per_sector;
    const Index selected = std::count(first, first + per_sector, 1);
    if (selected > 0) moves += 1 + (selected < per_sector ? 1 : 0) + (c.has_source() ? 1 : 0);
  }
  return layout_of(c.array).count() * c.mask_bytes + bytes_of(c) * moves / sectors;
}

}  // namespace

Case limit_case(const Case& c, const Device& device) {
  Case plain;
  Index bytes = bytes_of(c);
  if (c.has_source() || c.works_in_place()) plain.operation = Operation::copy;
  if (c.is_transfer()) plain.operation = c.operation;
  if (c.has_traffic_limit) {
    plain.operation = Operation::copy;
    bytes = traffic_of(c, device.is_gpu ? 32 : 64) / 2;
  }
  plain.array = parse_array(shaped("u8", {bytes}));
  return plain;
}

}  // namespace perf
