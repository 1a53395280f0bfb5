// OpenCL's own fill and copies, and the limit on an OpenCL device.

#include <algorithm>
#include <memory>
#include <numeric>
#include <type_traits>

#include "peers/implementation.hpp"
#include "peers/opencl_info.hpp"

namespace perf {
namespace {

/// NVIDIA's driver is several times slower with a narrower pattern.
constexpr Index best_pattern_size = 16;

/// Four vectors of 16 bytes for each work-item, neighbours on neighbouring addresses. It writes
/// what it read, masked by `kept`, together with `value`: so either a copy or a fill. The test of
/// what it read never holds, but the compiler must keep the load for it.
constexpr char plain_write_source[] = R"(
kernel void plain_write(global uint4* restrict to, global const uint4* restrict from, ulong written,
                        ulong read, uint kept, uint value) {
  size_t at = get_group_id(0) * get_local_size(0) * 4 + get_local_id(0);
  uint4 vectors[4];
  for (int i = 0; i < 4; ++i) {
    const size_t place = at + i * get_local_size(0);
    vectors[i] = place < read ? from[place] & kept : (uint4)(0);
  }
  for (int i = 0; i < 4; ++i, at += get_local_size(0)) {
    if (at < written || any(vectors[i] != (uint4)(0))) to[at] = vectors[i] | value;
  }
})";
constexpr std::size_t plain_write_group = 256;
constexpr std::size_t plain_write_group_vectors = plain_write_group * 4;

using Kernel = std::shared_ptr<std::remove_pointer_t<cl_kernel>>;

Kernel build_plain_write(const OpenclHandles& cl) {
  const char* source = plain_write_source;
  cl_int status = CL_SUCCESS;
  const std::shared_ptr<std::remove_pointer_t<cl_program>> program(
      clCreateProgramWithSource(cl.context, 1, &source, nullptr, &status), clReleaseProgram);
  check_opencl(status, "clCreateProgramWithSource");
  check_opencl(clBuildProgram(program.get(), 1, &cl.device, "", nullptr, nullptr),
               "clBuildProgram");
  Kernel kernel(clCreateKernel(program.get(), "plain_write", &status), clReleaseKernel);
  check_opencl(status, "clCreateKernel");
  return kernel;
}

Work plain_write_work(const Device& device, const Case& plain, const Handles& handles) {
  const OpenclHandles cl(device.queue);
  // A run has one OpenCL device. Never freed: the driver may be gone when statics are destroyed.
  static const Kernel& kernel = *new Kernel(build_plain_write(cl));
  const bool copies = plain.has_source();
  const auto written = static_cast<cl_ulong>(bytes_of(plain) / 16);
  const cl_ulong read = copies ? written : static_cast<cl_ulong>(plain.bytes_also_read / 16);
  const cl_uint kept = copies ? ~0U : 0;
  const cl_uint value = copies ? 0 : fill_element(plain)[0] * 0x01010101U;
  cl_uint next = 0;
  const auto pass = [&](std::size_t size, const void* argument) {
    check_opencl(clSetKernelArg(kernel.get(), next++, size, argument), "clSetKernelArg");
  };
  pass(sizeof(void*), &handles.destination);
  pass(sizeof(void*), &handles.source);
  pass(sizeof(written), &written);
  pass(sizeof(read), &read);
  pass(sizeof(kept), &kept);
  pass(sizeof(value), &value);
  const std::size_t items =
      (std::max(read, written) / plain_write_group_vectors + 1) * plain_write_group;
  return {[cl, items] {
    check_opencl(clEnqueueNDRangeKernel(cl.queue, kernel.get(), 1, nullptr, &items,
                                        &plain_write_group, 0, nullptr, nullptr),
                 "clEnqueueNDRangeKernel");
  }};
}

Work fill_buffer_work(const Device& device, const Case& c, const Handles& handles) {
  const Index size = c.array.element_size();
  std::vector<std::array<std::size_t, 2>> runs;
  Index pattern_size = std::max(size, best_pattern_size);
  for (const Layout& piece : pieces_of(c)) {
    const Layout run = nest_loops({piece, piece, piece})[0];
    pattern_size = std::gcd(pattern_size, std::gcd(run.offset, run.count()) * size);
    runs.push_back({static_cast<std::size_t>(run.offset * size),
                    static_cast<std::size_t>(run.count() * size)});
  }
  const Bytes element = fill_element(c);
  Bytes pattern;
  while (static_cast<Index>(pattern.size()) < pattern_size) {
    pattern.insert(pattern.end(), element.begin(), element.end());
  }
  return {[=, queue = stridefill::opencl_command_queue(device.queue)] {
    for (const auto& [offset, bytes] : runs) {
      check_opencl(
          clEnqueueFillBuffer(queue, static_cast<cl_mem>(handles.destination), pattern.data(),
                              pattern.size(), offset, bytes, 0, nullptr, nullptr),
          "clEnqueueFillBuffer");
    }
  }};
}

Work copy_buffer_work(const Device& device, const Case& plain, const Handles& handles) {
  return {[handles, queue = stridefill::opencl_command_queue(device.queue),
           size = static_cast<std::size_t>(bytes_of(plain))] {
    check_opencl(clEnqueueCopyBuffer(queue, static_cast<cl_mem>(handles.source),
                                     static_cast<cl_mem>(handles.destination), 0, 0, size, 0,
                                     nullptr, nullptr),
                 "clEnqueueCopyBuffer");
  }};
}

}  // namespace

void add_opencl_peers(const Device& device, const Case& c, Implementations& list) {
  if (c.operation != Operation::fill && c.operation != Operation::batch) return;
  const Layout piece = pieces_of(c).front();
  if (c.array.channels == 3 || nest_loops({piece, piece, piece})[0].strides != Indices{1}) return;
  list.push_back({"clEnqueueFillBuffer",
                  [&](const Handles& handles) { return fill_buffer_work(device, c, handles); }});
}

void add_opencl_limits(const Device& device, const Case& plain, Implementations& list) {
  list.push_back({"plain kernel", [&](const Handles& handles) {
                    return plain_write_work(device, plain, handles);
                  }});
  if (plain.has_source()) {
    list.push_back({"clEnqueueCopyBuffer", [&](const Handles& handles) {
                      return copy_buffer_work(device, plain, handles);
                    }});
  } else if (plain.bytes_also_read == 0) {
    add_opencl_peers(device, plain, list);
  }
}

void inspect_opencl(Device& device) {
  if (!device.is_opencl()) return;
  const OpenclHandles cl(device.queue);
  const auto number = [&](cl_uint name) {
    return static_cast<Index>(opencl_info<cl_ulong>(clGetDeviceInfo, cl.device, name));
  };
  device.is_gpu = (number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) == 0;
  device.free_bytes = number(CL_DEVICE_GLOBAL_MEM_SIZE);
  if (!device.is_gpu) {
    device.threads = static_cast<int>(
        opencl_info<cl_uint>(clGetDeviceInfo, cl.device, CL_DEVICE_MAX_COMPUTE_UNITS));
  }
  device.largest_allocation = number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  device.software = opencl_text(clGetPlatformInfo, cl.platform, CL_PLATFORM_NAME) + ", driver " +
                    opencl_text(clGetDeviceInfo, cl.device, CL_DRIVER_VERSION);
}

}  // namespace perf
