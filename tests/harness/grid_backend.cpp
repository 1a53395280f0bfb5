// Adds the backend "grid": the CUDA and HIP kernels on a host execution space, so that a machine
// without a GPU tests them.

#include "backends/kokkos/grid_backend.hpp"

#include "extra_backends.hpp"

namespace stridefill::test {
namespace {

Queue grid_queue() {
  using Space = Kokkos::DefaultHostExecutionSpace;
  return Queue(std::shared_ptr<detail::Backend>(
      std::make_shared<detail::GridBackend<Space>>(detail::Instance<Space>::copy({}))));
}

const bool added = extra_backends().emplace("grid", grid_queue).second;

}  // namespace
}  // namespace stridefill::test
