/// \file
/// Where the kernels of each stream report an index out of range.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "backends/kokkos/device_runtime.hpp"
#include "core/interface/message.hpp"
#include "kernels/grid/index_reports.hpp"
#include "kernels/kokkos/indices.hpp"

namespace stridefill::detail {

/// A mailbox belongs to a stream, so that a `Queue` and a raw instance on that stream share it. It
/// lies in pinned host memory, which a kernel writes directly: a valid list costs no transfer, and
/// the host reads it without waiting.
template <class Space>
class Mailboxes {
 public:
  static Mailboxes& all() {
    // Never destroyed: Kokkos may stop after the static objects have gone.
    static auto* const instance = new Mailboxes;
    return *instance;
  }

  /// The mailbox for a launch on this instance. Only a stream's first use allocates.
  grid::Mailbox open(const Space& space, const char* operation) {
    const StreamState stream = Runtime::state_of_stream(space);
    const std::lock_guard lock(mutex_);
    Box& box = find_or_add(space, operation);
    forget_earlier_stream(box, stream);
    box.serial = stream.serial;
    return {reinterpret_cast<std::intptr_t>(box.word.get()),
            stream.is_capturing ? grid::IndexReports::every_epoch : box.reports.epoch()};
  }

  /// `Backend::raise_index_report`.
  void raise(const Space& space, const char* operation) {
    const std::lock_guard lock(mutex_);
    const auto found = boxes_.find(Runtime::key_of_stream(space));
    if (found == boxes_.end()) return;
    Box& box = found->second;
    if (!box.reports.is_new(box.read())) return;
    forget_earlier_stream(box, Runtime::state_of_stream(space));
    const std::uint64_t report = box.read();
    if (!box.reports.is_new(report)) return;
    box.clear();
    box.reports.raise(report, operation);
  }

 private:
  using Runtime = DeviceRuntime<Space>;

  struct Box {
    std::shared_ptr<std::uint64_t> word;
    std::uint64_t serial = 0;  ///< Of the stream that used it last.
    grid::IndexReports reports{};

    std::uint64_t read() const noexcept { return __atomic_load_n(word.get(), __ATOMIC_RELAXED); }
    void clear() const noexcept { __atomic_store_n(word.get(), 0, __ATOMIC_SEQ_CST); }
  };

  /// A new stream may get the handle of one that was destroyed, but must not get its report.
  static void forget_earlier_stream(Box& box, const StreamState& stream) noexcept {
    if (box.serial != 0 && stream.serial != 0 && box.serial != stream.serial) box.clear();
  }

  Box& find_or_add(const Space& space, const char* operation) {
    const StreamKey key = Runtime::key_of_stream(space);
    if (const auto found = boxes_.find(key); found != boxes_.end()) return found->second;
    const KeepCurrentDevice<Space> keep(space);
    const Box box{Runtime::allocate_pinned_word(space)};
    if (box.word == nullptr) {
      fail(ErrorCode::out_of_memory, operation, "cannot allocate 8 bytes of pinned host memory");
    }
    box.clear();
    if (boxes_.empty()) Kokkos::push_finalize_hook([this] { free_all(); });
    return boxes_.emplace(key, box).first->second;
  }

  void free_all() {
    Kokkos::fence();  // A kernel may still be reporting.
    const std::lock_guard lock(mutex_);
    boxes_.clear();
  }

  std::mutex mutex_;
  std::map<StreamKey, Box> boxes_;
};

}  // namespace stridefill::detail
