// The public functions that make OpenCL queues and order work on them.
#include <stridefill/opencl.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include "backends/opencl/family.hpp"
#include "backends/opencl/opencl_backend.hpp"
#include "backends/opencl/status.hpp"
#include "core/interface/message.hpp"

namespace stridefill {

using namespace detail;          // NOLINT(google-build-using-namespace)
using namespace detail::opencl;  // NOLINT(google-build-using-namespace)

namespace {

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

[[noreturn]] void refuse_device(const std::string& wanted) {
  std::string list;
  int index = 0;
  for (const std::string& name : opencl_devices()) list += concatenate("\n  ", index++, ": ", name);
  fail(ErrorCode::unavailable, "opencl_queue", "there is no OpenCL device ", wanted,
       "; there are:", list);
}

OpenclBackend& backend_of(const Queue& queue, const char* operation) {
  auto* backend = dynamic_cast<OpenclBackend*>(queue.backend().get());
  if (backend == nullptr)
    refuse(operation, "the queue's backend is ", queue.backend_name(), ", not opencl");
  backend->check_running(operation);
  return *backend;
}

}  // namespace

std::vector<std::string> without_adl::opencl_devices() {
  std::vector<std::string> names;
  for (cl_device_id device : all_devices("opencl_devices")) names.push_back(device_name(device));
  return names;
}

Queue without_adl::opencl_queue(int index) {
  constexpr const char* operation = "opencl_queue";
  const std::vector<cl_device_id> devices = all_devices(operation);
  if (index < 0 || static_cast<std::size_t>(index) >= devices.size())
    refuse_device(std::to_string(index));
  cl_device_id device = devices[static_cast<std::size_t>(index)];
  auto* const platform = query<cl_platform_id>(operation, "describe the device", clGetDeviceInfo,
                                               device, cl_device_info{CL_DEVICE_PLATFORM});
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                              reinterpret_cast<cl_context_properties>(platform), 0};
  cl_int status = CL_SUCCESS;
  const Handle<cl_context> context(
      clCreateContext(properties, 1, &device, nullptr, nullptr, &status));
  check(status, operation, "create a context");
  const Handle<cl_command_queue> queue(clCreateCommandQueue(context.get(), device, 0, &status));
  check(status, operation, "create a command queue");
  return Queue(queue.get());
}

Queue without_adl::opencl_queue(const std::string& name) {
  int index = 0;
  const char* end = name.data() + name.size();
  const auto number = std::from_chars(name.data(), end, index);
  if (number.ec == std::errc() && number.ptr == end) return opencl_queue(index);
  const std::vector<std::string> names = opencl_devices();
  const auto found = std::find_if(names.begin(), names.end(), [&](const std::string& candidate) {
    return lower_case(candidate).find(lower_case(name)) != std::string::npos;
  });
  if (found == names.end()) refuse_device("named \"" + name + "\"");
  return opencl_queue(static_cast<int>(found - names.begin()));
}

Queue without_adl::opencl_queue() {
  const char* name = std::getenv("STRIDEFILL_OPENCL_DEVICE");  // NOLINT(concurrency-mt-unsafe)
  return name != nullptr ? opencl_queue(std::string(name)) : opencl_queue(0);
}

cl_command_queue without_adl::opencl_command_queue(const Queue& queue) {
  return backend_of(queue, "opencl_command_queue").queue();
}

void without_adl::opencl_wait_for(const Queue& queue, const std::vector<cl_event>& events) {
  constexpr const char* operation = "opencl_wait_for";
  cl_command_queue native = backend_of(queue, operation).queue();
  if (events.empty()) return;
  check(clEnqueueBarrierWithWaitList(native, static_cast<cl_uint>(events.size()), events.data(),
                                     nullptr),
        operation, "wait for the events");
}

cl_event without_adl::opencl_marker(const Queue& queue) {
  constexpr const char* operation = "opencl_marker";
  cl_command_queue native = backend_of(queue, operation).queue();
  cl_event event = nullptr;
  check(clEnqueueMarkerWithWaitList(native, 0, nullptr, &event), operation, "enqueue a marker");
  // Another queue may wait for an event only once its own queue has been flushed.
  check(clFlush(native), operation, "flush the queue");
  return event;
}

void without_adl::opencl_release_context(cl_context context) { Programs::forget(context); }

Queue detail::default_opencl_queue() { return opencl_queue(); }

void detail::QueueAdapter<cl_command_queue>::submit(cl_command_queue queue, const Call& call) {
  enter_driver(name_of(call.operation));
  OpenclBackend backend(queue, OpenclBackend::Use::one_call, name_of(call.operation));
  detail::submit(backend, call, backend.default_policy());
}

Queue detail::QueueAdapter<cl_command_queue>::wrap(cl_command_queue queue) {
  enter_driver("Queue");
  return Queue(std::shared_ptr<Backend>(
      std::make_shared<OpenclBackend>(queue, OpenclBackend::Use::kept, "Queue")));
}

}  // namespace stridefill
