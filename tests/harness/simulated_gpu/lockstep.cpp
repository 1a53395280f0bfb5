#include "lockstep.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

namespace stridefill::test {
namespace {

using boost::context::fiber;

/// A fibre runs one thread after another until one of them meets the others. So a kernel that never
/// votes costs two switches for each warp.
class Group {
 public:
  void run(int threads, int full_size, void (*body)(const void*, int), const void* context,
           Meetings& met) {
    body_ = body;
    context_ = context;
    threads_ = threads;
    started_ = waiting_ = 0;
    fault = nullptr;
    for (std::size_t i = 0; started_ < threads; ++i) resume(i);
    while (waiting_ > 0 && fault == nullptr) {
      if (waiting_ != full_size) {
        fault = "the threads diverge: only some of them vote, shuffle or reach a barrier";
        break;
      }
      met.vote = met.vote || purpose_ == Meeting::vote;
      met.shuffle = met.shuffle || purpose_ == Meeting::shuffle;
      met.barrier = met.barrier || purpose_ == Meeting::barrier;
      published_ = brought_;
      waiting_ = 0;
      for (std::size_t i = 0; i < static_cast<std::size_t>(threads); ++i) resume(i);
    }
    if (fault == nullptr) return;
    fibres_.clear();  // Unwinds those that wait.
    throw std::logic_error(fault);
  }

  const std::uint32_t* meet(Meeting purpose, std::uint32_t value) {
    if (waiting_ > 0 && purpose != purpose_)
      fault = "the threads diverge: they meet for two purposes";
    purpose_ = purpose;
    // They arrive in the order of their numbers.
    brought_[static_cast<std::size_t>(waiting_++)] = value;
    yield();
    return published_.data();
  }

  const char* fault = nullptr;

 private:
  /// Room for the largest kernel, and for the signal handlers of the tests.
  static constexpr std::size_t stack_bytes = std::size_t{256} << 10;

  void resume(std::size_t i) {
    if (i == fibres_.size()) {
      fibres_.emplace_back(std::allocator_arg,
                           boost::context::protected_fixedsize_stack(stack_bytes),
                           [this](fiber&& scheduler) -> fiber {
                             scheduler_ = std::move(scheduler);
                             for (;; yield()) {
                               while (started_ < threads_) body_(context_, started_++);
                             }
                           });
    }
    fibres_[i] = std::move(fibres_[i]).resume();
  }

  void yield() { scheduler_ = std::move(scheduler_).resume(); }

  void (*body_)(const void*, int) = nullptr;
  const void* context_ = nullptr;
  int threads_ = 0;
  int started_ = 0;
  int waiting_ = 0;
  Meeting purpose_ = Meeting::vote;
  std::array<std::uint32_t, most_lockstep_threads> brought_{};
  std::array<std::uint32_t, most_lockstep_threads> published_{};
  fiber scheduler_;
  std::vector<fiber> fibres_;
};

thread_local Group group;

}  // namespace

void run_in_lockstep(int threads, int full_size, void (*body)(const void*, int),
                     const void* context, Meetings& met) {
  group.run(threads, full_size, body, context, met);
}

const std::uint32_t* meet(Meeting purpose, std::uint32_t value) {
  return group.meet(purpose, value);
}

void note_fault(const char* fault) noexcept { group.fault = fault; }

}  // namespace stridefill::test
