#include <stridefill/policy.hpp>

#include <algorithm>

#include "core/interface/message.hpp"
#include "core/interface/policy_check.hpp"

namespace stridefill {
namespace {

using detail::refuse;

constexpr int widest_store = 64;
constexpr int most_per_thread = 4096;

constexpr bool is_power_of_two(std::int64_t n) noexcept { return n > 0 && (n & (n - 1)) == 0; }

void check_width(const char* operation, const char* field, int width) {
  if (!is_power_of_two(width) || width > widest_store) {
    refuse(operation, "the policy's ", field, " is ", width, "; it must be a power of two up to ",
           widest_store);
  }
}

void check_range(const char* operation, const char* field, std::int64_t value, std::int64_t least,
                 std::int64_t most) {
  if (value < least || value > most) {
    refuse(operation, "the policy's ", field, " is ", value, "; it must be from ", least, " to ",
           most);
  }
}

/// The lanes that the policy would like for elements of this size, on their own.
int preferred_lanes(const Policy& policy, std::int64_t size) noexcept {
  if (!is_power_of_two(size) || size >= policy.store_bytes) return 1;
  const auto doublings = static_cast<std::size_t>(__builtin_ctz(static_cast<unsigned>(size)));
  const int fitting = policy.store_bytes >> doublings;
  const int answer =
      doublings < policy.preferred_lanes.size() ? policy.preferred_lanes[doublings] : 1;
  return answer > 1 ? std::min(answer, fitting) : fitting;
}

/// Whether peeling elements off each row can bring every operand to a multiple of `lanes` at once.
bool reconcilable(const LaneOperand* operands, std::size_t count, int lanes) noexcept {
  const LaneOperand& dst = operands[0];
  return std::all_of(operands, operands + count, [&](const LaneOperand& operand) {
    const std::int64_t size = operand.element_size;
    const auto in_step = [&](std::int64_t LaneOperand::*bytes) {
      return operand.*bytes % size == 0 &&
             ((operand.*bytes / size ^ dst.*bytes / dst.element_size) & (lanes - 1)) == 0;
    };
    return in_step(&LaneOperand::address) && in_step(&LaneOperand::row_pitch);
  });
}

}  // namespace

void detail::check_policy(const char* operation, const Policy& policy) {
  check_width(operation, "store_bytes", policy.store_bytes);
  check_range(operation, "stores_per_thread", policy.stores_per_thread, 1, most_per_thread);
  check_range(operation, "rows_per_item", policy.rows_per_item, 1, most_per_thread);
  check_range(operation, "streaming_bytes", policy.streaming_bytes, 0, INT64_MAX);
  check_range(operation, "inline_bytes", policy.inline_bytes, 0, INT64_MAX);
  for (const int lanes : policy.preferred_lanes) check_width(operation, "preferred_lanes", lanes);
  check_range(operation, "strategy", static_cast<int>(policy.strategy), 0, 1);
}

int without_adl::choose_lanes(const Policy& policy, const LaneOperand* operands,
                              std::size_t count) {
  detail::check_policy("choose_lanes", policy);
  if (operands == nullptr || count == 0) refuse("choose_lanes", "there is no destination operand");
  int lanes = 1;
  for (std::size_t i = 0; i < count; ++i) {
    const std::int64_t size = operands[i].element_size;
    if (size < 1) refuse("choose_lanes", "operand ", i, " has elements of ", size, " bytes");
    if (i == 0 || policy.strategy == LaneStrategy::largest) {
      lanes = std::max(lanes, preferred_lanes(policy, size));
    }
  }
  while (lanes > 1 && !reconcilable(operands, count, lanes)) lanes /= 2;
  return lanes;
}

std::string without_adl::to_string(const Policy& policy) {
  const auto& lanes = policy.preferred_lanes;
  return detail::concatenate(
      "stridefill::Policy{/*store_bytes=*/", policy.store_bytes, ", /*stores_per_thread=*/",
      policy.stores_per_thread, ", /*rows_per_item=*/", policy.rows_per_item,
      ", /*streaming_bytes=*/", policy.streaming_bytes, ", /*inline_bytes=*/", policy.inline_bytes,
      ", /*preferred_lanes=*/{", lanes[0], ", ", lanes[1], ", ", lanes[2], ", ", lanes[3],
      "}, stridefill::LaneStrategy::",
      policy.strategy == LaneStrategy::largest ? "largest" : "destination", "}");
}

}  // namespace stridefill
