// A transfer is cut into pieces, and each passes through two dense buffers of its own size:
//
//     host array  <- host kernels ->  pinned  <- driver ->  on the device  <- kernels ->  device
//     array
//
// The buffers hold the elements in the host array's order, so that a change of order falls to the
// device. There are two pinned ones, so that the host works on one piece while another travels.
// Where an array is itself dense in that order, its buffer and its kernel are left out. A large one
// on the host keeps its buffer if the driver would be slower to move it.
//
// Under `converted` the buffers hold the narrower type, so the side with the wider one converts.
#include "core/launch/transfer.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/interface/message.hpp"
#include "core/plan/pieces.hpp"
#include "core/plan/simplify.hpp"
#include "core/validate/checked_call.hpp"

namespace stridefill::detail {
namespace {

/// Smaller pieces overlap the host's work with the bus's sooner, and stay in the host's cache.
/// Larger ones spread the cost of a launch and a fence.
constexpr std::int64_t piece_bytes = std::int64_t{8} << 20;
/// A smaller dense array is not worth waking the host's threads for.
constexpr std::int64_t fewest_restaged_bytes = std::int64_t{1} << 20;

void swap_types(Plan& plan) noexcept {
  plan.run = plan.source_bytes(plan.run);
  plan.period = static_cast<int>(plan.source_bytes(plan.period));
  std::swap(plan.numbers.dst, plan.numbers.src);
}

void swap_operands(Plan& plan) noexcept {
  swap_types(plan);
  std::swap(plan.dst, plan.src);
  for (int i = 0; i < plan.rank; ++i) std::swap(plan.axes[i].dst, plan.axes[i].src);
}

// In a piece, `dst` is the host's array and `src` the device's, whichever way the data goes.

bool host_converts(const Plan& piece) noexcept { return piece.source_bytes(piece.run) < piece.run; }
bool device_converts(const Plan& piece) noexcept {
  return piece.work.is_typed() && !host_converts(piece);
}

/// The bytes of one of the piece's runs on the bus.
std::int64_t run_on_bus(const Plan& piece) noexcept {
  return std::min(piece.run, piece.source_bytes(piece.run));
}

std::size_t bytes_on_bus(const Plan& piece) noexcept {
  return static_cast<std::size_t>(piece.runs() * run_on_bus(piece));
}

/// Whether a piece's operand with these strides is one block of bytes, in the order of its axes.
bool is_dense(const Plan& piece, std::int64_t Axis::*stride) noexcept {
  std::int64_t bytes = run_on_bus(piece);
  for (int i = 0; i < piece.rank; bytes *= piece.axes[i++].extent) {
    if (piece.axes[i].*stride != bytes) return false;
  }
  return true;
}

/// The copy of one of a piece's operands into a dense `buffer`, or the other way.
Plan staging_copy(Plan piece, const Operand& array, std::int64_t Axis::*stride,
                  const Operand& buffer, bool into_buffer) noexcept {
  const bool converts = stride == &Axis::dst ? host_converts(piece) : device_converts(piece);
  for (int i = 0; i < piece.rank; ++i) piece.axes[i].src = piece.axes[i].*stride;
  if (host_converts(piece)) swap_types(piece);  // The buffer has the device's type.
  std::int64_t bytes = piece.run;
  for (int i = 0; i < piece.rank; bytes *= piece.axes[i++].extent) piece.axes[i].dst = bytes;
  if (!converts) {
    piece.work = works::copy;
    piece.numbers = {};
  }
  piece.src = array;
  piece.dst = buffer;
  if (!into_buffer) swap_operands(piece);
  simplify(piece);
  return piece;
}

/// Moves the pieces of one transfer.
class Pipeline {
 public:
  Pipeline(Backend& device, const Memory& device_memory, const Plan& whole, Tuning tuning)
      : device_(device),
        host_(device.host()),
        device_memory_(device_memory),
        tuning_(tuning),
        host_policy_(host_.default_policy()),
        stages_dense_pieces_(whole.bytes() >= fewest_restaged_bytes &&
                             device.host_outruns_driver(whole.dst.pointer())),
        staging_(device.staging()),
        lock_(staging_.mutex) {
    // It is the whole transfer that passes through the host's cache, not one piece.
    if (whole.bytes() >= host_policy_.streaming_bytes) host_policy_.streaming_bytes = 0;
  }

  void upload(const Plan& piece) {
    const Operand on_host = host_buffer(piece);
    if (needs_pinned_buffer(piece)) {
      run_on_host(staging_copy(piece, piece.dst, &Axis::dst, on_host, true));
    }
    // The piece before has then left its pinned buffer, which the next one will use.
    device_.fence();
    const auto bytes = bytes_on_bus(piece);
    if (!needs_kernel(piece))
      return device_.enqueue_upload(own_place(piece), on_host.pointer(), bytes);
    const Plan spread = staging_copy(piece, piece.src, &Axis::src, device_buffer(), false);
    device_.enqueue_upload(staging_.on_device.memory, on_host.pointer(), bytes);
    device_.enqueue({&spread, 1}, tuning_);
  }

  void download(const Plan& piece) {
    const Operand on_host = host_buffer(piece);
    Memory from = own_place(piece);
    if (needs_kernel(piece)) {
      const Plan collect = staging_copy(piece, piece.src, &Axis::src, device_buffer(), true);
      device_.enqueue({&collect, 1}, tuning_);
      from = staging_.on_device.memory;
    }
    device_.enqueue_download(on_host.pointer(), from, bytes_on_bus(piece));
    finish();
    if (needs_pinned_buffer(piece)) {
      arrived_ = staging_copy(piece, piece.dst, &Axis::dst, on_host, false);
    }
  }

  /// Spreads the piece that arrived last over the host's array, and waits for the device.
  void finish() {
    if (arrived_) run_on_host(*arrived_);
    arrived_.reset();
    device_.fence();
  }

 private:
  /// Signs are flipped where the type is converted, or else on the device.
  static bool needs_kernel(const Plan& piece) noexcept {
    return piece.signs != nullptr || device_converts(piece) || !is_dense(piece, &Axis::src);
  }

  bool needs_pinned_buffer(const Plan& piece) const noexcept {
    return stages_dense_pieces_ || host_converts(piece) || !is_dense(piece, &Axis::dst);
  }

  void run_on_host(Plan plan) {
    plan.signs = nullptr;
    host_.enqueue({&plan, 1}, {host_policy_, tuning_.options});
  }

  Memory own_place(const Plan& piece) const noexcept {
    Memory memory = device_memory_;
    memory.byte_offset = piece.src.offset;
    return memory;
  }

  /// Where the piece lies densely on the host.
  Operand host_buffer(const Plan& piece) {
    if (!needs_pinned_buffer(piece)) return piece.dst;
    if (staging_.pinned.owner == nullptr)
      staging_.pinned = device_.allocate_pinned(2 * piece_bytes);
    turn_ = 1 - turn_;
    const Memory& memory = staging_.pinned.memory;
    return {memory.handle, turn_ * piece_bytes, host_.locate(memory, {}, {"upload", "staging"})};
  }

  Operand device_buffer() {
    if (staging_.on_device.owner == nullptr) staging_.on_device = device_.allocate(piece_bytes);
    const Memory& memory = staging_.on_device.memory;
    return {memory.handle, 0, device_.locate(memory, {0, piece_bytes}, {"upload", "staging"})};
  }

  Backend& device_;
  Backend& host_;
  Memory device_memory_;
  Tuning tuning_;
  Policy host_policy_;
  bool stages_dense_pieces_;
  Backend::Staging& staging_;
  std::lock_guard<std::mutex> lock_;
  std::int64_t turn_ = 0;
  std::optional<Plan> arrived_;
};

/// The backend that is to reach the host's array.
Backend& host_side(Backend& backend, const Call& call) {
  const bool uploads = call.operation == Operation::upload;
  const MemoryKind kind = (uploads ? call.source : call.destination)->memory.kind;
  if (kind != MemoryKind::host && kind != MemoryKind::shared) {
    refuse(name_of(call.operation), "the ", uploads ? "source" : "destination", " must be in host ",
           "memory; between two arrays on a device use copy, and note that the destination comes ",
           "first");
  }
  return backend.host();
}

CheckedCall check_transfer(Backend& backend, Backend& host, const Call& call) {
  if (call.operation == Operation::upload) return {backend, host, call};
  return {host, backend, call};
}

}  // namespace

void transfer(Backend& backend, const Call& call, Tuning tuning) {
  Backend& host = host_side(backend, call);
  const CheckedCall checked = check_transfer(backend, host, call);
  if (checked.empty) return;
  Plan plan = checked.whole;
  if (&host == &backend) {
    simplify(plan);
    backend.enqueue({&plan, 1}, tuning);
    return backend.fence();
  }
  const bool uploads = call.operation == Operation::upload;
  if (uploads) swap_operands(plan);
  simplify(plan);
  // Earlier work may still be writing the host's array. Other queues may share the staging, so this
  // waits before it takes that.
  backend.fence();
  Pipeline pipeline(backend, (uploads ? call.destination : call.source)->memory, plan, tuning);
  try {
    for_each_piece(plan, piece_bytes, [&](const Plan& piece) {
      uploads ? pipeline.upload(piece) : pipeline.download(piece);
    });
  } catch (const Error&) {
    backend.fence();  // No piece may travel once the staging is unlocked.
    throw;
  }
  pipeline.finish();
}

std::string explain_transfer(Backend& backend, const Call& call, Tuning tuning) {
  Backend& host = host_side(backend, call);
  const CheckedCall checked = check_transfer(backend, host, call);
  if (checked.empty) return "";
  Plan plan = checked.whole;
  simplify(plan);
  return concatenate("  ", to_text(plan), "\n    ",
                     &host == &backend
                         ? backend.explain(plan, tuning)
                         : concatenate("staged in pieces of up to ", piece_bytes, " bytes"),
                     "\n");
}

}  // namespace stridefill::detail
