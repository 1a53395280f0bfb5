// Compiles the GPU kernels for warps of 64 lanes, and adds the backend "grid64".

#include "backend.hpp"
#include "harness/extra_backends.hpp"

template struct stridefill::detail::KokkosEntry<stridefill::test::SimulatedGpu<64>>;

namespace stridefill::test {
namespace {

const bool added =
    extra_backends().emplace("grid64", detail::default_instance_queue<SimulatedGpu<64>>).second;

}  // namespace
}  // namespace stridefill::test
