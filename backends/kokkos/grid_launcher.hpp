#pragma once

#include "backends/kokkos/labels.hpp"
#include "backends/kokkos/launch.hpp"
#include "kernels/grid/batch/job_table.hpp"
#include "kernels/grid/launches.hpp"
#include "kernels/kokkos/flat.hpp"
#include "kernels/kokkos/functors.hpp"
#include "kernels/kokkos/tiles.hpp"

namespace stridefill::detail {

/// Turns a kernel's number into its functor, and launches that on a Kokkos instance.
template <class Space>
class GridLauncher {
 public:
  /// `operation` is null for a batch. With `joins_fills`, plain fills wait for each other, to share
  /// a launch; `finish` sends the last of them.
  GridLauncher(const Space& space, const grid::Device& device, const Operation* operation,
               bool joins_fills)
      : space_(space), device_(device), operation_(operation), joins_fills_(joins_fills) {}

  void job(const Plan& /*piece*/, int kernel, const grid::Packet& packet) {
    const std::uint32_t threads = whole_warps(packet.job.threads);
    if (joins_fills_ && join(kernel, packet, threads)) return;
    grid::UsualPacket usual;
    if (usual.take(packet, kernel))
      return launch_job<0, grid::job_kernel_count>(kernel, usual, threads);
    launch(threads, grid::LargeJob{packet, kernel});
  }

  void flat(const Plan& /*piece*/, int kernel, const grid::FlatJob& job) {
    launch_flat<grid::first_flat_kernel, grid::kernel_count>(kernel, job);
  }

  void tiles(const Plan& /*piece*/, int /*kernel*/, const grid::TileJob& job) {
    if (job.width == 1) return launch_tiles<1>(job);
    if (job.width == 2) return launch_tiles<2>(job);
    if (job.width == 4) return launch_tiles<4>(job);
    if (job.width == 8) return launch_tiles<8>(job);
    launch_tiles<16>(job);
  }

  void faces(Plans /*plans*/, const grid::FacePacket& packet, std::uint32_t threads) {
    launch(threads, grid::Faces{packet});
  }

  /// Runs one stage of a batch, with the smallest functor that has all its kernels.
  void table(const unsigned char* table, const grid::JobTable::Stage& stage) {
    const grid::KernelSet beyond_fills = stage.kernels >> grid::end_of_fills;
    grid::KernelSet beyond_copies = stage.kernels;
    beyond_copies[grid::face_kernel] = false;
    beyond_copies >>= grid::end_of_copies;
    const std::uint64_t threads = stage.launch.threads;
    if (beyond_fills.none()) {
      launch(threads, grid::TableJobs<grid::end_of_fills, false>{table, stage.launch});
    } else if (beyond_copies.none()) {
      launch(threads, grid::TableJobs<grid::end_of_copies, true>{table, stage.launch});
    } else {
      launch(threads, grid::TableJobs<grid::job_kernel_count, true>{table, stage.launch});
    }
  }

  void finish() {
    if (waiting_ > 0) launch(fills_.ends[waiting_ - 1], fills_);
    waiting_ = 0;
  }

 private:
  const char* operation_name() const noexcept {
    return operation_ != nullptr ? name_of(*operation_) : "Batch";
  }

  std::uint32_t whole_warps(std::uint32_t threads) const noexcept {
    return (((threads - 1) >> device_.warp_shift) + 1) << device_.warp_shift;
  }

  /// Adds the job to those that wait, if it is a plain fill and small enough.
  bool join(int kernel, const grid::Packet& packet, std::uint32_t threads) {
    if (kernel >= grid::end_of_fills || threads > INT32_MAX / 2 / grid::FewFills::most_jobs ||
        !fills_.packets[waiting_].take(packet, kernel)) {
      return false;
    }
    fills_.kernels[waiting_] = kernel;
    fills_.ends[waiting_] = (waiting_ > 0 ? fills_.ends[waiting_ - 1] : 0) + threads;
    if (++waiting_ == grid::FewFills::most_jobs) finish();
    return true;
  }

  /// Finds the kernel among those from `First` up to `End` by halving.
  template <int First, int End>
  void launch_job(int kernel, const grid::UsualPacket& packet, std::uint32_t threads) {
    constexpr int middle = (First + End) / 2;
    if constexpr (First + 1 < End) {
      if (kernel < middle) return launch_job<First, middle>(kernel, packet, threads);
      launch_job<middle, End>(kernel, packet, threads);
    } else if constexpr (grid::JobKernel<First>::exists) {
      launch(threads, grid::OneJob<First>{packet});
    }
  }

  /// Likewise for the flat kernels.
  template <int First, int End>
  void launch_flat(int kernel, const grid::FlatJob& job) {
    constexpr int middle = (First + End) / 2;
    if constexpr (First + 1 < End) {
      if (kernel < middle) return launch_flat<First, middle>(kernel, job);
      launch_flat<middle, End>(kernel, job);
    } else if constexpr (grid::flat_kernel_exists(First)) {
      launch(job.threads, grid::Flat<First>{job});
    }
  }

  template <int Width>
  void launch_tiles(const grid::TileJob& job) {
    // The scratch memory is rounded up to be aligned for the widest word.
    launch_teams(space_, launch_label_of(operation_), operation_name(), job.tiles,
                 job.scratch_bytes + grid::ragged_width, grid::Tiles<Width>{job});
  }

  template <class Index, class Functor>
  void launch(Index threads, const Functor& functor) {
    launch_threads<Index>(space_, launch_label_of(operation_), operation_name(), threads, functor);
  }

  const Space& space_;
  const grid::Device& device_;
  const Operation* operation_;
  bool joins_fills_;
  int waiting_ = 0;
  grid::FewFills fills_;
};

}  // namespace stridefill::detail
