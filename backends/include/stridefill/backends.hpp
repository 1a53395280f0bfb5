/// \file
/// Queues by name, for programs that include no backend's header.
#pragma once

#include <string>
#include <vector>

#include <stridefill/export.hpp>
#include <stridefill/queue.hpp>

namespace stridefill {

namespace without_adl {

/// The names of the backends in this build, best first. The last is always "host".
STRIDEFILL_EXPORT std::vector<std::string> backend_names();

/// A queue on the named backend: a Kokkos space's default instance, or a new OpenCL queue on the
/// default device.
STRIDEFILL_EXPORT Queue make_queue(const std::string& backend_name);

/// The queue of the backend chosen at configure time. Queues from it that are alive together are
/// the same queue.
STRIDEFILL_EXPORT Queue default_queue();

/// Runs calls on host memory, on the calling thread, before they return. It needs neither Kokkos
/// nor a `ScopeGuard`, and any number of threads may use it at once.
STRIDEFILL_EXPORT Queue host_queue();

/// A queue on your `cudaStream_t` or `hipStream_t`, which must outlive it. With SYCL, pass the
/// address of an in-order `sycl::queue`, which is copied. Kokkos must be running.
/// Throws `Error` if this Kokkos cannot use the stream: before 4.3 (CUDA) or 4.6 (HIP), that is
/// one of another GPU than Kokkos's own.
STRIDEFILL_EXPORT Queue stream_queue(void* stream);

}  // namespace without_adl

namespace detail {

/// A queue on a `cl_command_queue`, for code that is compiled without OpenCL's headers. Throws if
/// the library has no OpenCL.
STRIDEFILL_EXPORT Queue opencl_handle_queue(void* command_queue);

}  // namespace detail

/// Makes the backends usable while it lives. It starts Kokkos only if nobody has, and stops only
/// what it started. Kokkos cannot start again once it has stopped.
class STRIDEFILL_EXPORT ScopeGuard {
 public:
  /// Starts Kokkos with its defaults and its environment variables.
  ScopeGuard();
  /// Kokkos takes its `--kokkos-` arguments out of the list.
  ScopeGuard(int& argc, char** argv);
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;
  /// Stops Kokkos, if this guard started it.
  ~ScopeGuard();

 private:
  bool started_;
};

}  // namespace stridefill
