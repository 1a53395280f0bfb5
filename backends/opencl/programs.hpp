#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "backends/opencl/devices.hpp"
#include "backends/opencl/handle.hpp"

namespace stridefill::detail::opencl {

/// Which specialisation of the source: a batch's if `buffers` is above 0.
struct Variant {
  Action action = Action::fill;
  int shape = 0;
  int buffers = 0;
};

struct Kernel {
  Handle<cl_program> program;
  Handle<cl_kernel> kernel;  ///< Null if the program did not build.
  std::string failure;       ///< Then why, with the build log.
  std::size_t group_size = 1;
  /// Held from setting the arguments until the kernel is enqueued, and while it is built.
  std::mutex mutex;
};

/// The kernels of one context and device, built on first use. It keeps the context alive, so its
/// handle cannot come to mean another.
class Programs {
 public:
  /// Those that some queue already has for the two, or new ones. With `remember`, a small cache
  /// of recent contexts keeps them too.
  static std::shared_ptr<Programs> of(cl_context context, cl_device_id device, bool remember);
  /// Drops the context from that cache.
  static void forget(cl_context context);

  Programs(cl_context context, cl_device_id device);

  Kernel& kernel(Variant variant, const std::string& build_options, const char* operation);

  cl_context context() const noexcept { return context_.get(); }
  cl_device_id device() const noexcept { return device_; }
  const DeviceFacts& facts() const noexcept { return facts_; }

 private:
  void build(Kernel& kernel, Variant variant, const std::string& options,
             const char* operation) const;

  Handle<cl_context> context_;
  cl_device_id device_;
  DeviceFacts facts_;
  std::mutex mutex_;
  std::map<std::string, std::map<int, Kernel>> kernels_;  ///< By options, then by variant.
};

}  // namespace stridefill::detail::opencl
