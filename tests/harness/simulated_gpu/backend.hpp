/// \file
/// What the library's GPU backend needs of a simulated GPU: its runtime, and its two launches.
#pragma once

#include "intrinsics.hpp"
// After the names that they use.
#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>
#include <string>

#include "backends/kokkos/entry.hpp"
#include "backends/kokkos/grid_backend.hpp"
#include "kernels/kokkos/warps/cuda.hpp"
#include "kernels/kokkos/warps/hip.hpp"
#include "space.hpp"

namespace stridefill::detail {

/// A small GPU, so that small arrays get the kernels of large ones. With 32 lanes it has CUDA's
/// votes and SYCL's launches, and with 64 it has HIP's of both.
template <int Lanes>
struct DeviceRuntime<test::SimulatedGpu<Lanes>> : PlainRuntime {
  using Space = test::SimulatedGpu<Lanes>;
  using Warp = std::conditional_t<Lanes == 32, grid::CudaWarp, grid::HipWarp>;
  static_assert(1 << Warp::shift == Lanes);
  static constexpr const char* backend_name = Lanes == 32 ? "grid32" : "grid64";
  static constexpr bool compiles_at_launch = Lanes == 32;

  static std::string device_name(const Space& /*space*/) { return "a simulated GPU"; }
  static GpuFacts facts(const Space& /*space*/) { return {32, 128, std::int64_t{1} << 20, 1}; }
  static StreamKey key_of_stream(const Space& space) { return {0, space.stream}; }
  static StreamState state_of_stream(const Space& space) {
    return {space.is_capturing ? 0 : space.serial, space.is_capturing};
  }
  static std::shared_ptr<std::uint64_t> allocate_pinned_word(const Space& /*space*/) {
    return std::make_shared<std::uint64_t>();
  }
};

template <int Lanes>
struct BackendFor<test::SimulatedGpu<Lanes>> {
  using type = GridBackend<test::SimulatedGpu<Lanes>>;
};

}  // namespace stridefill::detail

namespace stridefill::test {

/// The number of the kernel that a thread of a functor runs, or -1 for a functor that is not
/// logged.
template <class Functor>
int kernel_of(const Functor& /*functor*/, std::uint64_t /*thread*/) {
  return -1;
}
template <class Warp, int Number>
int kernel_of(const detail::grid::Flat<Warp, Number>& /*functor*/, std::uint64_t /*thread*/) {
  return Number;
}
template <class Warp, int Number, class Packet>
int kernel_of(const detail::grid::OneJob<Warp, Number, Packet>& /*functor*/,
              std::uint64_t /*thread*/) {
  return Number;
}
template <int Width>
int kernel_of(const detail::grid::Tiles<Width>& /*functor*/, std::uint64_t /*thread*/) {
  return detail::grid::first_tile_kernel + __builtin_ctz(Width);
}
template <class Warp, int First, int End, bool Ghosts>
int kernel_of(const detail::grid::TableJobs<Warp, First, End, Ghosts>& jobs, std::uint64_t thread) {
  return find_job(jobs.table, &jobs.launch, thread).slot->kernel_number;
}

/// Runs one warp or team of a kernel, and logs its meetings if a test wants that.
template <int Lanes, class Body>
void run_group(int kernel, int threads, int full_size, const Body& body) {
  Meetings unlogged;
  auto* const log = SimulatedGpu<Lanes>::log;
  run_in_lockstep(threads, full_size, body, log != nullptr ? (*log)[kernel] : unlogged);
}

/// Takes the place of the library's, since argument-dependent lookup finds it.
template <int Lanes, class Index, class Functor>
void launch_threads(const SimulatedGpu<Lanes>& /*space*/, const std::string& /*label*/,
                    const char* /*operation_name*/, Index threads, const Functor& functor) {
  for (Index first = 0; first < threads; first += Lanes) {
    const auto lanes = static_cast<int>(std::min<Index>(threads - first, Lanes));
    run_group<Lanes>(kernel_of(functor, first), lanes, Lanes,
                     [&](int lane) { functor(first + static_cast<Index>(lane)); });
  }
}

/// The part of Kokkos's team member that the kernels use.
struct TeamThread {
  static constexpr int size = detail::block_threads;
  static_assert(size <= most_lockstep_threads);

  int team;
  int rank;
  unsigned char* scratch;

  int league_rank() const { return team; }
  int team_rank() const { return rank; }
  static int team_size() { return size; }
  static void team_barrier() { meet(Meeting::barrier, 0); }
  const TeamThread& team_scratch(int /*level*/) const { return *this; }
  void* get_shmem_aligned(std::size_t /*bytes*/, std::size_t /*alignment*/) const {
    return scratch;
  }
};

/// Likewise. Each team's scratch memory starts as rubbish, and must stay so beyond its end.
template <int Lanes, class Functor>
void launch_teams(const SimulatedGpu<Lanes>& /*space*/, const std::string& /*label*/,
                  const char* /*operation_name*/, std::int64_t teams, std::size_t scratch_bytes,
                  const Functor& functor) {
  static constexpr unsigned char rubbish = 0xA5;
  alignas(16) std::array<unsigned char, std::size_t{32} << 10> scratch;
  for (int team = 0; team < teams; ++team) {
    scratch.fill(rubbish);
    run_group<Lanes>(kernel_of(functor, 0), TeamThread::size, TeamThread::size, [&](int rank) {
      functor(TeamThread{team, rank, scratch.data()});
    });
    if (std::any_of(&scratch.at(scratch_bytes), scratch.data() + scratch.size(),
                    [](unsigned char byte) { return byte != rubbish; })) {
      throw std::logic_error("a team writes past the end of its scratch memory");
    }
  }
}

}  // namespace stridefill::test
