#include "backends/opencl/forks.hpp"

#include <atomic>

namespace stridefill::detail::opencl {
namespace {

std::atomic<bool> started{false};
const Forks watch;

}  // namespace

bool driver_has_started() noexcept { return started.load(std::memory_order_relaxed); }

void enter_driver(const char* operation) {
  Forks::check(operation, "OpenCL");
  if (!driver_has_started()) started.store(true, std::memory_order_relaxed);
}

}  // namespace stridefill::detail::opencl
