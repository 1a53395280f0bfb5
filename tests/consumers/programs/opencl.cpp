// Uses stridefill::opencl, and through it OpenCL's own header and library.
#define CL_TARGET_OPENCL_VERSION 120
#include <stridefill/opencl.hpp>

#include <vector>

int main() {
  const auto queue = stridefill::opencl_queue();
  cl_command_queue raw = stridefill::opencl_command_queue(queue);
  const stridefill::Buffer<int> array(queue, {3});
  stridefill::fill(raw, array, 7);
  if (clFinish(raw) != CL_SUCCESS) return 1;
  std::vector<int> result(3);
  array.download(result);
  return result == std::vector<int>{7, 7, 7} ? 0 : 1;
}
