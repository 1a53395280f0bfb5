#include "backends/opencl/programs.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <vector>

#include "backends/opencl/status.hpp"
#include "core/interface/message.hpp"
#include "kernels/opencl/source.hpp"

namespace stridefill::detail::opencl {
namespace {

struct Registry {
  std::mutex mutex;
  std::vector<std::weak_ptr<Programs>> alive;
  /// Newest first. More would spare rebuilds in programs with many contexts, and keep more alive.
  std::array<std::shared_ptr<Programs>, 8> recent;
};

Registry& registry() {
  // Never destroyed: at exit the driver may be gone before it.
  static auto* const instance = new Registry;
  return *instance;
}

/// Compiling a program that has no kernel yet takes about as long as adding this many.
constexpr std::size_t kernels_in_a_bare_build = 8;

}  // namespace

std::shared_ptr<Programs> Programs::of(cl_context context, cl_device_id device, bool remember) {
  auto& [mutex, alive, recent] = registry();
  const std::lock_guard lock(mutex);
  alive.erase(std::remove_if(alive.begin(), alive.end(), [](const auto& p) { return p.expired(); }),
              alive.end());
  std::shared_ptr<Programs> found;
  for (const auto& candidate : alive) {
    auto programs = candidate.lock();
    if (programs && programs->context() == context && programs->device() == device)
      found = programs;
  }
  if (found == nullptr) {
    found = std::make_shared<Programs>(context, device);
    alive.push_back(found);
  }
  if (remember) {
    const auto place = std::find(recent.begin(), recent.end() - 1, found);
    std::rotate(recent.begin(), place, place + 1);
    recent.front() = found;
  }
  return found;
}

void Programs::forget(cl_context context) {
  const std::lock_guard lock(registry().mutex);
  for (auto& programs : registry().recent) {
    if (programs != nullptr && programs->context() == context) programs.reset();
  }
}

Programs::Programs(cl_context context, cl_device_id device) : device_(device), facts_(device) {
  check(clRetainContext(context), "Queue", "retain the context");
  context_.reset(context);
}

/// A batch gets a program with only its own kernels. A context that keeps meeting new mixes of them
/// gets the general program instead, once the others have cost twice as much as that will.
Program& Programs::find_or_add(std::list<Program>& programs, const Variant& variant) const {
  std::size_t spent = 0;
  for (Program& program : programs) {
    if (program.variant.covers(variant)) return program;
    if (program.variant.buffers == variant.buffers) {
      spent += kernels_in_a_bare_build + program.variant.kernels.count();
    }
  }
  const Variant general = Variant::general(variant.buffers, facts_);
  const bool is_cheaper =
      variant.buffers > 0 && general.covers(variant) && spent > 2 * general.kernels.count();
  return programs.emplace_back(is_cheaper ? general : variant);
}

Program& Programs::program(const Variant& variant, const std::string& build_options,
                           const char* operation) {
  std::unique_lock list_lock(mutex_);
  Program& found = find_or_add(programs_[build_options], variant);
  list_lock.unlock();
  const std::lock_guard lock(found.mutex);
  if (found.kernel == nullptr && found.failure.empty()) build(found, build_options, operation);
  return found;
}

void Programs::build(Program& built, const std::string& options, const char* operation) const {
  const std::string head = built.variant.definitions(facts_);
  const char* sources[] = {head.c_str(), opencl_source};
  cl_int status = CL_SUCCESS;
  built.program.reset(clCreateProgramWithSource(context(), 2, sources, nullptr, &status));
  check(status, operation, "create a program");
  cl_program program = built.program.get();

  // Without -w, some drivers print their compiler's warnings.
  status = clBuildProgram(program, 1, &device_, ("-cl-std=CL1.2 -w " + options).c_str(), nullptr,
                          nullptr);
  if (status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES) {
    throw_status(status, operation, "build a program");
  }
  if (status != CL_SUCCESS) {
    built.failure =
        message_of("the OpenCL program did not build for ", device_name(device_), ": ",
                   status_text(status), ".", Term::offer_host_fallback, " Build log:\n",
                   query_text(operation, "read the build log", clGetProgramBuildInfo, program,
                              device_, cl_program_build_info{CL_PROGRAM_BUILD_LOG}));
    return;
  }
  Handle<cl_kernel> made(clCreateKernel(program, "stridefill", &status));
  check(status, operation, "create a kernel");
  const auto most =
      query<std::size_t>(operation, "describe a kernel", clGetKernelWorkGroupInfo, made.get(),
                         device_, cl_kernel_work_group_info{CL_KERNEL_WORK_GROUP_SIZE});
  built.group_size = std::min(facts_.group_size, most);
  built.kernel = std::move(made);
}

}  // namespace stridefill::detail::opencl
