#include "cases/limit_case.hpp"

#include <algorithm>
#include <cstdlib>

#include "cases/traffic.hpp"

namespace perf {
namespace {

constexpr Index gpu_sector_bytes = 32;
constexpr Index cpu_line_bytes = 64;
/// Reads and writes that differ by less than one part in this many are a copy of the smaller, which
/// lets the system's own `memcpy` compete.
constexpr Index copy_tolerance = 16;

}  // namespace

std::optional<Case> limit_case(const Case& c, const Device& device) {
  // A plain transfer of pageable memory is slower than ours, and what sparse rows must read
  // depends on what was checked before.
  if (c.is_transfer() || c.operation == Operation::sparse_rows) return std::nullopt;
  const auto [read, written] = traffic_of(c, device.is_gpu ? gpu_sector_bytes : cpu_line_bytes);
  Case plain;
  if (std::abs(read - written) < written / copy_tolerance) {
    plain.operation = Operation::copy;
    plain.array = parse_array(shaped("u8", {std::min(read, written)}));
  } else {
    plain.array = parse_array(shaped("u8", {written}));
    plain.bytes_also_read = read;
    // Some processors write zeros faster than other bytes.
    plain.fills_zeros = c.operation == Operation::set_identity;
  }
  return plain;
}

}  // namespace perf
