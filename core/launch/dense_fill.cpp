#include "core/launch/dense_fill.hpp"

#include "core/validate/operand_checks.hpp"

namespace stridefill::detail {
namespace {

/// Larger arrays gain nothing, and no product of two numbers below this overflows.
constexpr std::int64_t most_bytes = std::int64_t{1} << 30;

/// The bytes of an array that is dense in row-major or column-major order; otherwise 0.
std::int64_t dense_bytes(const Descriptor& array) noexcept {
  auto bytes = static_cast<std::int64_t>(array.element.size);
  const bool column_major = array.byte_strides[0] == bytes;
  for (int i = 0; i < array.rank; ++i) {
    const int axis = column_major ? i : array.rank - 1 - i;
    const std::int64_t extent = array.extents[axis];
    if (array.byte_strides[axis] != bytes || extent < 1 || extent > most_bytes) return 0;
    bytes *= extent;
    if (bytes > most_bytes) return 0;
  }
  return bytes;
}

}  // namespace

bool enqueue_dense_fill(Backend& backend, const Call& call, Tuning tuning) {
  const Descriptor& dst = *call.destination;
  const std::int64_t offset = dst.memory.byte_offset;
  if (call.operation != Operation::fill || dst.rank < 0 || dst.rank > max_rank ||
      dst.channel_axis != -1 || marks_of(dst) != 0 || dst.read_only ||
      dst.memory.handle == nullptr || dst.element.size > max_element_size || offset < 0 ||
      offset > most_bytes) {
    return false;
  }
  const std::int64_t bytes = dense_bytes(dst);
  if (bytes == 0) return false;
  static constexpr Argument argument{name_of(Operation::fill), "destination", true};
  backend.check_running(argument.operation);
  const Placement placement = backend.locate(dst.memory, {offset, offset + bytes}, argument);
  unsigned char value[max_element_size];
  if (call.value->encode(dst.element, value, argument.operation) != 0) return false;
  // The placement is copied only now, as reading it straight after it was stored would stall.
  Plan plan(Operation::fill, {dst.memory.handle, offset, placement},
            static_cast<int>(dst.element.size), value);
  plan.run = bytes;
  backend.enqueue({&plan, 1}, tuning);
  return true;
}

}  // namespace stridefill::detail
