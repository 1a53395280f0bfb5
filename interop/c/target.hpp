#pragma once

#include "handles.hpp"

namespace stridefill {
namespace c {

/// What a C call goes to: a queue, a dry run or a batch. An operation takes it as its queue.
class Target {
 public:
  Target(stridefill_queue* queue) noexcept : queue_(queue) {}
  Target(stridefill_batch* batch) noexcept : batch_(batch), records_(true) {}

  void submit(const detail::Call& call) const {
    if (records_) {
      required("batch", batch_).batch.record_erased(call);
    } else if (std::optional<DryRun>& dry_run = required("queue", queue_).dry_run) {
      detail::QueueAdapter<DryRun>::submit(*dry_run, call);
    } else {
      detail::QueueAdapter<Queue>::submit(queue_->queue, call);
    }
  }

 private:
  stridefill_queue* queue_ = nullptr;
  stridefill_batch* batch_ = nullptr;
  bool records_ = false;
};

}  // namespace c

template <>
struct detail::QueueAdapter<c::Target> : detail::ReachUnknown {
  static void submit(const c::Target& target, const Call& call) { target.submit(call); }
};

}  // namespace stridefill
