/// \file
/// Where calls run.
#pragma once

#include <memory>
#include <string>
#include <type_traits>

#include <stridefill/detail/call.hpp>
#include <stridefill/export.hpp>
#include <stridefill/policy.hpp>

namespace stridefill {

/// Choices of a `Queue` that are not about speed.
struct QueueOptions {
  /// OpenCL: if a program fails to build, map the buffers and run the host kernels instead of
  /// throwing. Such a call blocks, and needs sole use of its buffers.
  bool host_fallback = false;
  /// OpenCL: added to the options of `clBuildProgram`.
  std::string build_options;
};

class Queue;

namespace detail {

class Backend;

/// Says how a type serves as the first argument of an operation: `submit` runs a call, `wrap`
/// makes a Queue, and `reaches` is false for an owner whose memory it cannot touch.
template <class Q, class = void>
struct QueueAdapter {
  static_assert(!std::is_same_v<Q, Q>,
                "stridefill: the first argument must be a stridefill::Queue, a Kokkos execution "
                "space instance (include <stridefill/kokkos.hpp>) or a cl_command_queue (include "
                "<stridefill/opencl.hpp>)");
};

/// The base of adapters whose reach is known only at run time.
struct ReachUnknown {
  template <class Owner>
  static constexpr bool reaches = true;
};

}  // namespace detail

/// A shared handle to a backend's queue, with a policy and options. Copies order their work on the
/// same queue.
class STRIDEFILL_EXPORT Queue {
 public:
  /// Wraps a Kokkos execution space instance or a `cl_command_queue`, and keeps it alive.
  template <class Native, std::enable_if_t<!std::is_same_v<Native, Queue>, int> = 0>
  explicit Queue(const Native& native) : Queue(detail::QueueAdapter<Native>::wrap(native)) {}

  /// For the library's backends, which make their queues with it.
  explicit Queue(std::shared_ptr<detail::Backend> backend);

  /// Another handle to the same queue. A move copies too, so no `Queue` is ever without a backend.
  Queue(const Queue&) = default;
  /// Makes this a handle to the other's queue, with its policy and options.
  Queue& operator=(const Queue&) = default;
  /// Drops this handle.
  ~Queue() = default;

  /// Waits for all the work on this queue.
  ///
  /// It also reports an index out of range that a kernel of a GPU or of OpenCL has met. A later
  /// indexed call may report it first, and that call is then not made. One error stands for all the
  /// calls before it, and the queue stays usable. The report belongs to the stream or
  /// `cl_command_queue`, whether that was passed raw or in a `Queue`.
  /// - A replay of a captured graph reports to the queue that it was captured on.
  /// - On OpenCL a report takes a read to reach the host, so the next indexed call may not yet see
  ///   it. A raw queue's report is dropped with its context's programs.
  /// - HIP, CUDA before 12, and CUDA during a capture cannot tell a new stream from a destroyed one
  ///   with the same handle. A report that was never collected may then be thrown by the new one.
  ///
  /// \throws Error with the code `device`, once, for such an index in a list that is not marked
  ///   `skipping`.
  void fence() const;

  /// "cuda", "hip", "sycl", "opencl", "openmp", "threads", "serial" or "host". For any other Kokkos
  /// space it is the space's own name.
  std::string backend_name() const;
  /// The device, in words.
  std::string device_name() const;

  /// The device's default policy, or the one given to `with_policy`.
  const Policy& policy() const noexcept { return policy_; }
  /// The default options, or those given to `with_options`.
  const QueueOptions& options() const noexcept { return options_; }

  /// The same queue with another policy.
  /// \throws Error if the policy is not legal.
  Queue with_policy(const Policy& policy) const;
  /// The same queue with other options.
  Queue with_options(const QueueOptions& options) const;

  /// For the library: the backend that runs this queue's calls.
  const std::shared_ptr<detail::Backend>& backend() const noexcept { return backend_; }

 private:
  std::shared_ptr<detail::Backend> backend_;
  Policy policy_;
  QueueOptions options_;
};

namespace detail {

template <>
struct STRIDEFILL_EXPORT QueueAdapter<Queue> : ReachUnknown {
  static void submit(const Queue& queue, const Call& call);
};

}  // namespace detail
}  // namespace stridefill
