#include "core/launch/backend.hpp"

#include "core/interface/message.hpp"
#include "core/plan/dense_fill.hpp"
#include "core/plan/planner.hpp"
#include "core/validate/checked_call.hpp"

namespace stridefill::detail {

void submit(Backend& backend, const Call& call, Tuning tuning) {
  Plan plans[max_plans_at_once];
  unsigned char value[max_element_size];
  if (plan_dense_fill(backend, call, value, plans[0])) return backend.enqueue({plans, 1}, tuning);
  const CheckedCall checked(backend, call);
  if (call.skipped != nullptr) {
    // The count is cleared first, so its two plans cannot share a launch.
    plans[0] = plan_clearing_count(checked);
    backend.enqueue({plans, 1}, tuning);
    if (plan_counting(checked, plans[0])) backend.enqueue({plans, 1}, tuning);
  }
  std::size_t count = 0;
  for (int piece = 0, pieces = piece_count(checked); piece < pieces; ++piece) {
    if (plan_piece(checked, piece, plans[count])) ++count;
    if (count == max_plans_at_once || (piece + 1 == pieces && count > 0)) {
      backend.enqueue({plans, count}, tuning);
      count = 0;
    }
  }
}

void submit(Backend& backend, const Call& call, const Policy& policy) {
  const QueueOptions defaults;
  submit(backend, call, {policy, defaults});
}

Placement locate_pointer(const Backend& backend, MemoryKind own, const Memory& memory,
                         Argument argument) {
  if (memory.kind != own && memory.kind != MemoryKind::shared) {
    refuse_memory(backend, memory.kind, argument);
  }
  // The top byte is at most a tag. Without it, sums of addresses and offsets cannot overflow.
  constexpr std::int64_t address_space = std::int64_t{1} << 56;
  return {nullptr, reinterpret_cast<std::intptr_t>(memory.handle) & (address_space - 1),
          address_space};
}

void refuse_memory(const Backend& backend, MemoryKind kind, Argument argument) {
  const char* what = "memory of an unknown kind";
  if (kind == MemoryKind::host) what = "host memory";
  if (kind == MemoryKind::device) what = "CUDA or HIP device memory";
  if (kind == MemoryKind::shared) what = "managed or pinned memory";
  if (kind == MemoryKind::opencl) what = "an OpenCL buffer";
  refuse(argument.operation, "the ", argument.name, " is in ", what, ", which a queue of the ",
         backend.name(), " backend cannot reach; use a queue for that memory, or a Buffer made on ",
         "this queue");
}

}  // namespace stridefill::detail
