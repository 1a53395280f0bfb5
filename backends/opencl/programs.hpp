#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "backends/opencl/handle.hpp"
#include "backends/opencl/mailbox.hpp"
#include "backends/opencl/variant.hpp"
#include "core/interface/message.hpp"
#include "core/launch/backend.hpp"

namespace stridefill::detail::opencl {

/// The source, built for one variant, with its one kernel.
struct Program {
  explicit Program(const Variant& wanted) : variant(wanted) {}

  const Variant variant;
  Handle<cl_program> program;
  Handle<cl_kernel> kernel;  ///< Null if the program did not build.
  Message failure;           ///< Then why, with the build log.
  std::size_t group_size = 1;
  /// Held from setting the arguments until the kernel is enqueued, and while it is built.
  std::mutex mutex;
};

/// The programs of one context and device, built on first use. It keeps the context alive, so its
/// handle cannot come to mean another.
class Programs {
 public:
  /// Those that some queue already has for the two, or new ones. With `remember`, a small cache
  /// of recent contexts keeps them too.
  static std::shared_ptr<Programs> of(cl_context context, cl_device_id device, bool remember);
  /// Drops the context from that cache.
  static void forget(cl_context context);

  Programs(cl_context context, cl_device_id device);

  /// A program that covers the variant, built if need be.
  Program& program(const Variant& variant, const std::string& build_options, const char* operation);

  cl_context context() const noexcept { return context_.get(); }
  cl_device_id device() const noexcept { return device_; }
  const DeviceFacts& facts() const noexcept { return facts_; }
  /// The staging of the context's raw queues.
  Backend::Staging& shared_staging() noexcept { return shared_staging_; }
  Mailboxes& mailboxes() noexcept { return mailboxes_; }

 private:
  Program& find_or_add(std::list<Program>& programs, const Variant& variant) const;
  void build(Program& built, const std::string& options, const char* operation) const;

  Handle<cl_context> context_;
  cl_device_id device_;
  DeviceFacts facts_;
  std::mutex mutex_;
  std::map<std::string, std::list<Program>> programs_;  ///< By their build options.
  Backend::Staging shared_staging_;
  Mailboxes mailboxes_;
};

}  // namespace stridefill::detail::opencl
