/// \file
/// The execution spaces of the backends "grid32" and "grid64": the GPU kernels on the calling
/// thread, in warps of so many lanes, so that a machine without a GPU tests them.
#pragma once

#include <stridefill/kokkos.hpp>

#include <cstdint>
#include <map>
#include <type_traits>

#include "lockstep.hpp"

namespace stridefill::test {

/// Kokkos itself only allocates and copies on this.
using SimulatingSpace = std::conditional_t<std::is_void_v<detail::SerialSpace>,
                                           Kokkos::DefaultHostExecutionSpace, detail::SerialSpace>;

template <int Lanes>
struct SimulatedGpu : SimulatingSpace {
  /// A stream is a handle, which a later stream may get again, and a serial number.
  std::uintptr_t stream = 0;
  std::uint64_t serial = 1;
  bool is_capturing = false;

  /// If set, it collects the meetings of each kernel, by its number.
  static inline std::map<int, Meetings>* log = nullptr;
};

}  // namespace stridefill::test

namespace stridefill::detail {

template <>
struct QueueAdapter<test::SimulatedGpu<32>> : KokkosEntry<test::SimulatedGpu<32>>, ReachUnknown {};
template <>
struct QueueAdapter<test::SimulatedGpu<64>> : KokkosEntry<test::SimulatedGpu<64>>, ReachUnknown {};

}  // namespace stridefill::detail
