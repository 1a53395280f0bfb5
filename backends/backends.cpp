// The list of backends, and the choice of default. This is the one file that the full library and
// the host-only library compile differently.
#include <stridefill/backends.hpp>

#include <mutex>

#ifdef STRIDEFILL_WITH_OPENCL
#include <stridefill/opencl.hpp>
#endif

#include "backends/build_facts.hpp"
#include "backends/kokkos/family.hpp"
#include "backends/opencl/family.hpp"
#include "configured.hpp"
#include "core/interface/message.hpp"

namespace stridefill {
namespace {

struct Offer {
  const char* name;
  Queue (*make)();
};

// Best first.
constexpr Offer offers[] = {
#ifdef STRIDEFILL_WITH_CUDA
    {"cuda", detail::gpu_queue},
#endif
#ifdef STRIDEFILL_WITH_HIP
    {"hip", detail::gpu_queue},
#endif
#ifdef STRIDEFILL_WITH_SYCL
    {"sycl", detail::gpu_queue},
#endif
#ifdef STRIDEFILL_WITH_OPENMP
    {"openmp", detail::openmp_queue},
#endif
#ifdef STRIDEFILL_WITH_THREADS
    {"threads", detail::threads_queue},
#endif
#ifdef STRIDEFILL_WITH_SERIAL
    {"serial", detail::serial_queue},
#endif
#ifdef STRIDEFILL_WITH_OPENCL
    {"opencl", detail::default_opencl_queue},
#endif
    {"host", host_queue}};

bool start_runtimes([[maybe_unused]] int& argc, [[maybe_unused]] char** argv) {
#ifdef STRIDEFILL_WITH_KOKKOS
  return detail::start_kokkos(argc, argv);
#else
  return false;
#endif
}

}  // namespace

std::vector<std::string> without_adl::backend_names() {
  std::vector<std::string> names;
  for (const Offer& offer : offers) names.emplace_back(offer.name);
  return names;
}

Queue without_adl::make_queue(const std::string& backend_name) {
  std::string names;
  for (const Offer& offer : offers) {
    if (backend_name == offer.name) return offer.make();
    names += detail::concatenate(names.empty() ? "" : ", ", offer.name);
  }
  detail::fail(ErrorCode::unavailable, "make_queue", "there is no backend \"", backend_name,
               "\" in this build, which has: ", names);
}

Queue without_adl::default_queue() {
  // Held weakly, so that no queue is left to be destroyed after its driver at exit.
  static std::mutex mutex;
  static std::weak_ptr<detail::Backend> current;
  const std::lock_guard lock(mutex);
  if (auto backend = current.lock()) return Queue(std::move(backend));
  Queue queue = make_queue(detail::default_backend_name());
  current = queue.backend();
  return queue;
}

Queue without_adl::stream_queue([[maybe_unused]] void* stream) {
#if defined(STRIDEFILL_WITH_CUDA) || defined(STRIDEFILL_WITH_HIP) || defined(STRIDEFILL_WITH_SYCL)
  return detail::gpu_stream_queue(stream);
#else
  detail::fail(ErrorCode::unavailable, "stream_queue",
               "this build has neither CUDA nor HIP nor SYCL; build against a Kokkos that has one");
#endif
}

Queue detail::opencl_handle_queue([[maybe_unused]] void* command_queue) {
#ifdef STRIDEFILL_WITH_OPENCL
  return Queue(static_cast<cl_command_queue>(command_queue));
#else
  fail(ErrorCode::unavailable, "queue_from_opencl", "the library was built without OpenCL");
#endif
}

detail::Backend* detail::threads_for_opencl() {
#ifdef STRIDEFILL_WITH_KOKKOS
  return running_transfer_threads();
#else
  return nullptr;
#endif
}

std::string detail::describe_runtimes() {
  std::string text;
#ifdef STRIDEFILL_WITH_OPENCL
  try {
    for (const std::string& device : opencl_devices()) text += "OpenCL device: " + device + "\n";
  } catch (const Error&) {
    text += "OpenCL device: none\n";
  }
#endif
#ifdef STRIDEFILL_WITH_KOKKOS
  return text + describe_kokkos_build();
#else
  return text + "Kokkos: not in this build\n";
#endif
}

const char* detail::default_backend_name() noexcept {
#ifdef STRIDEFILL_HOST_ONLY
  return "host";
#else
  return configured::default_backend;
#endif
}

ScopeGuard::ScopeGuard(int& argc, char** argv) : started_(start_runtimes(argc, argv)) {}

ScopeGuard::ScopeGuard() {
  int argc = 0;
  char* argv[] = {nullptr};
  started_ = start_runtimes(argc, argv);
}

ScopeGuard::~ScopeGuard() {  // NOLINT(modernize-use-equals-default): empty only without Kokkos
#ifdef STRIDEFILL_WITH_KOKKOS
  if (started_) detail::stop_kokkos();
#endif
}

}  // namespace stridefill
