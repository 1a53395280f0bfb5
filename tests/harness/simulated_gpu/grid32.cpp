// Compiles the GPU kernels for warps of 32 lanes, and adds the backend "grid32".

#include "backend.hpp"
#include "harness/extra_backends.hpp"

template struct stridefill::detail::KokkosEntry<stridefill::test::SimulatedGpu<32>>;

namespace stridefill::test {
namespace {

const bool added =
    extra_backends().emplace("grid32", detail::default_instance_queue<SimulatedGpu<32>>).second;

}  // namespace
}  // namespace stridefill::test
