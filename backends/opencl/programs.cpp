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

/// What `job.cl` and `entry.cl` expect the host to define.
std::string definitions(Variant variant, const DeviceFacts& facts) {
  std::string text =
      concatenate("#define ON_CPU ", facts.is_cpu ? 1 : 0, "\n#define WARP ",
                  1 << facts.grid.warp_shift, "\n#define HAS_PTX ", facts.has_ptx ? 1 : 0, "\n");
  if (variant.buffers == 0) {
    const grid::Shape shape = grid::shapes[variant.shape];
    return concatenate(text, "#define ACTION ", static_cast<int>(variant.action),
                       "\n#define WIDTH ", int{shape.width}, "\n#define LANES ", int{shape.lanes},
                       "\n");
  }
  text += concatenate("#define BUFFERS ", variant.buffers, "\n#define EACH_BUFFER(X)");
  for (int i = 0; i < variant.buffers; ++i) text += concatenate(" X(", i, ")");
  text += "\n#define EACH_SHAPE(X)";
  for (std::size_t i = 0; i < std::size(grid::shapes); ++i) {
    const grid::Shape shape = grid::shapes[i];
    if (shape.width > facts.grid.widest_store) continue;
    text += concatenate(" X(", i, ", ", int{shape.width}, ", ", int{shape.lanes}, ")");
  }
  return text + "\n";
}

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
  if (found == nullptr) alive.push_back(found = std::make_shared<Programs>(context, device));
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

Kernel& Programs::kernel(Variant variant, const std::string& build_options, const char* operation) {
  std::unique_lock map_lock(mutex_);
  Kernel& kernel = kernels_[build_options][variant.buffers << 16 |
                                           static_cast<int>(variant.action) << 8 | variant.shape];
  map_lock.unlock();
  const std::lock_guard lock(kernel.mutex);
  if (kernel.kernel == nullptr && kernel.failure.empty())
    build(kernel, variant, build_options, operation);
  return kernel;
}

void Programs::build(Kernel& kernel, Variant variant, const std::string& options,
                     const char* operation) const {
  const std::string head = definitions(variant, facts_);
  const char* sources[] = {head.c_str(), opencl_source};
  cl_int status = CL_SUCCESS;
  kernel.program.reset(clCreateProgramWithSource(context(), 2, sources, nullptr, &status));
  check(status, operation, "create a program");
  cl_program program = kernel.program.get();

  // Without -w, some drivers print their compiler's warnings.
  status = clBuildProgram(program, 1, &device_, ("-cl-std=CL1.2 -w " + options).c_str(), nullptr,
                          nullptr);
  if (status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES) {
    throw_status(status, operation, "build a program");
  }
  if (status != CL_SUCCESS) {
    kernel.failure = concatenate(
        "the OpenCL program did not build for ", device_name(device_), ": ", status_text(status),
        ". QueueOptions::host_fallback would run the call on the host. Build log:\n",
        query_text(operation, "read the build log", clGetProgramBuildInfo, program, device_,
                   cl_program_build_info{CL_PROGRAM_BUILD_LOG}));
    return;
  }
  Handle<cl_kernel> made(clCreateKernel(program, "stridefill", &status));
  check(status, operation, "create a kernel");
  const auto most =
      query<std::size_t>(operation, "describe a kernel", clGetKernelWorkGroupInfo, made.get(),
                         device_, cl_kernel_work_group_info{CL_KERNEL_WORK_GROUP_SIZE});
  kernel.group_size = std::min(facts_.group_size, most);
  kernel.kernel = std::move(made);
}

}  // namespace stridefill::detail::opencl
