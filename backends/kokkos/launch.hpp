/// \file
/// The ways in which a grid kernel is launched. All throw `Error` if the launch fails.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <type_traits>

#include "backends/kokkos/device_runtime.hpp"
#include "core/interface/message.hpp"

namespace stridefill::detail {

/// The most threads in a block. Larger blocks start fewer of them, which is what bounds a short
/// kernel; smaller ones leave less of a multiprocessor idle behind a slow warp. For a range, Kokkos
/// may choose fewer, and on CUDA it chooses 128.
inline constexpr int block_threads = 256;

/// The threads in a team of `launch_teams`.
template <class Space>
inline constexpr int team_threads = std::is_same_v<Space, GpuSpace> ? block_threads : 1;

/// Without this hint, Kokkos passes a large functor through constant memory, and waits for it.
using LightWeight = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

/// Calls `launch`, and throws if it failed. Kokkos itself checks CUDA's and HIP's launches only in
/// debug builds. An error that was pending before is the caller's own, and stays pending.
template <class Space, class Launch>
void check_launch(const Space& space, const char* operation_name, const Launch& launch) {
  using Runtime = DeviceRuntime<Space>;
  const int error_before = Runtime::pending_error();
  const KeepCurrentDevice<Space> keep(space);
  try {
    launch();
  } catch (const std::exception& error) {
    fail(ErrorCode::device, operation_name, "the launch failed: ", error.what());
  }
  const int error_after = Runtime::pending_error();
  if (error_after != 0 && error_after != error_before) {
    fail(
        ErrorCode::device, operation_name, "the launch failed: ", Runtime::take_error(),
        "; check that the queue's stream belongs to its GPU, and that no capture of it has failed");
  }
}

/// Calls `functor(thread)` for each thread from 0 up to `threads`. Kokkos Tools see `label`, and
/// an error names `operation_name`.
template <class Space, class Index, class Functor>
void launch_threads(const Space& space, const std::string& label, const char* operation_name,
                    Index threads, const Functor& functor) {
  using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>,
                                    Kokkos::LaunchBounds<block_threads>, LightWeight>;
  check_launch(space, operation_name, [&] {
    Range policy(space, 0, threads);
    if (DeviceRuntime<Space>::chunks_are_blocks) policy.set_chunk_size(block_threads);
    Kokkos::parallel_for(label, policy, functor);
  });
}

/// Calls `functor(member)` for each thread of so many teams, which are fewer than 2^31. Each team
/// has `team_threads<Space>` threads, and `scratch_bytes` of level-0 scratch memory.
template <class Space, class Functor>
void launch_teams(const Space& space, const std::string& label, const char* operation_name,
                  std::int64_t teams, std::size_t scratch_bytes, const Functor& functor) {
  using Teams = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<block_threads>, LightWeight>;
  check_launch(space, operation_name, [&] {
    DeviceRuntime<Space>::prepare_for_teams(space);
    Teams policy(space, static_cast<int>(teams), team_threads<Space>);
    policy.set_scratch_size(0, Kokkos::PerTeam(static_cast<ScratchSize>(scratch_bytes)));
    Kokkos::parallel_for(label, policy, functor);
  });
}

}  // namespace stridefill::detail
