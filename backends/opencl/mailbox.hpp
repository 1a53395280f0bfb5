/// \file
/// Where the kernels of each command queue report an index out of range.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "backends/opencl/handle.hpp"
#include "kernels/grid/index_reports.hpp"

namespace stridefill::detail::opencl {

/// OpenCL 1.2 has no memory that the host may read while a kernel writes it. So the mailbox is a
/// buffer, and a read that does not block follows the kernels. While one read is in flight no
/// other is added but by a fence, so that a run of calls pays for few.
class Mailbox {
 public:
  /// Retains the queue, so that its handle cannot come to mean another.
  Mailbox(cl_context context, cl_command_queue queue, const char* operation);
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  /// Does not wait for the queue.
  ~Mailbox();

  /// The two arguments of a kernel that reports.
  cl_mem buffer() const noexcept { return on_device_.get(); }
  cl_uint epoch();

  /// Follows the launch of any kernel with an index list, and on an out-of-order queue the barrier
  /// after it.
  void after_launch(bool kernel_reports, const char* operation);
  /// Makes sure that the host has every kernel's report once the queue's present work is done.
  void before_fence();
  /// Takes a report that the host has made in place of a kernel.
  void post(std::uint64_t report);

  /// `Backend::raise_index_report`.
  void raise(const char* operation);

  /// Whether dropping the mailbox would lose no report. If that is not known yet, it enqueues the
  /// read that will tell.
  bool settle(const char* operation);

 private:
  void read(const char* operation);
  /// Takes the result of the latest read if that is done. Returns whether it is.
  bool collect(const char* operation);

  std::mutex mutex_;
  Handle<cl_command_queue> queue_;
  Handle<cl_mem> on_device_;
  /// Some drivers block in a read into memory that is not pinned.
  Handle<cl_mem> pinned_;
  std::uint64_t* mapped_ = nullptr;
  Handle<cl_event> mapping_;
  Handle<cl_event> reading_;
  bool has_unread_launch_ = false;
  std::uint64_t pending_ = 0;  ///< A report that has arrived and not been thrown, or 0.
  grid::IndexReports reports_;
};

/// Those of one context's command queues. A `Queue` and calls on its raw queue share one.
class Mailboxes {
 public:
  /// Null if the queue has none.
  std::shared_ptr<Mailbox> find(cl_command_queue queue);
  /// Makes one if need be.
  std::shared_ptr<Mailbox> open(cl_context context, cl_command_queue queue, const char* operation);

 private:
  std::mutex mutex_;
  std::map<cl_command_queue, std::shared_ptr<Mailbox>> boxes_;
};

}  // namespace stridefill::detail::opencl
