#pragma once

#include "backends/kokkos/labels.hpp"
#include "backends/kokkos/launch.hpp"
#include "backends/kokkos/mailboxes.hpp"
#include "kernels/grid/batch/job_table.hpp"
#include "kernels/grid/launches.hpp"
#include "kernels/kokkos/flat.hpp"
#include "kernels/kokkos/functors.hpp"
#include "kernels/kokkos/tiles.hpp"
#include "kernels/kokkos/typed.hpp"

namespace stridefill::detail {

/// Turns a kernel's number into its functor, and launches that on a Kokkos instance.
///
/// Where the runtime compiles a functor at its first launch, none holds all the kernels.
template <class Space>
class GridLauncher {
 public:
  /// `operation` is null for a batch. With `joins_fills`, plain fills wait for each other, to share
  /// a launch; `finish` sends the last of them.
  GridLauncher(const Space& space, const Operation* operation, bool joins_fills)
      : space_(space), operation_(operation), joins_fills_(joins_fills) {}

  void job(const Plan& piece, int kernel, const grid::Packet& packet) {
    const std::uint32_t threads = whole_warps(packet.job.threads);
    if (joins_fills_ && join(kernel, packet, threads)) return;
    if (piece.needs_indices_in_range()) open_mailbox();
    if constexpr (!compiles_at_launch) {
      grid::UsualPacket usual;
      if (usual.take(packet, kernel)) {
        return find_kernel<0, grid::job_kernel_count>(kernel, usual, threads);
      }
    }
    grid::LargestPacket largest;
    largest.take(packet, kernel);
    if constexpr (compiles_at_launch) {
      find_kernel<0, grid::job_kernel_count>(kernel, largest, threads);
    } else {
      launch(threads, grid::AnyJob<Warp, 0, grid::job_kernel_count, grid::LargestPacket>{
                          largest, mailbox_, kernel});
    }
  }

  void flat(const Plan& /*piece*/, int kernel, const grid::FlatJob& job) {
    find_kernel<grid::first_flat_kernel, grid::first_typed_kernel>(kernel, job);
  }

  void typed(Plans plans, const grid::TypedLaunch& jobs) {
    if (plans.first->needs_indices_in_range()) open_mailbox();
    find_kernel<grid::first_typed_kernel, grid::kernel_count>(jobs.kernel, jobs);
  }

  void tiles(const Plan& /*piece*/, int kernel, const grid::TileJob& job) {
    find_kernel<grid::first_tile_kernel, grid::first_flat_kernel>(kernel, job);
  }

  void faces(Plans /*plans*/, const grid::FacePacket& packet, std::uint32_t threads) {
    launch(threads, grid::Faces{packet});
  }

  /// Runs a batch, whose uploaded table is at `table`.
  void batch(const unsigned char* table, const grid::JobTable& jobs, const Policy& policy,
             const grid::Device& device) {
    if (jobs.reports()) open_mailbox();
    for (const grid::JobTable::Stage& stage : jobs.stages()) {
      if (stage.alone != nullptr) {
        grid::launch_plans({stage.alone, 1}, policy, device, *this);
      } else if (stage.first_kernel >= grid::first_typed_kernel) {
        find_kernel<grid::first_typed_kernel, grid::first_direct_typed_kernel>(stage.first_kernel,
                                                                               table, stage.launch);
      } else if constexpr (compiles_at_launch) {
        find_kernel<0, grid::face_kernel + 1>(stage.first_kernel, table, stage.launch);
      } else {
        launch_stage(table, stage);
      }
    }
  }

  void finish() {
    if (waiting_ > 0) launch(fills_.ends[waiting_ - 1], fills_);
    waiting_ = 0;
  }

 private:
  using Warp = typename DeviceRuntime<Space>::Warp;
  using FewFills = grid::FewFills<Warp>;
  static constexpr bool compiles_at_launch = DeviceRuntime<Space>::compiles_at_launch;

  const char* operation_name() const noexcept {
    return operation_ != nullptr ? name_of(*operation_) : "Batch";
  }

  static std::uint32_t whole_warps(std::uint32_t threads) noexcept {
    return (((threads - 1) >> Warp::shift) + 1) << Warp::shift;
  }

  void open_mailbox() {
    if (mailbox_.address == 0) mailbox_ = Mailboxes<Space>::all().open(space_, operation_name());
  }

  /// Adds the job to those that wait, if it is a plain fill and small enough.
  bool join(int kernel, const grid::Packet& packet, std::uint32_t threads) {
    if (kernel >= grid::end_of_fills || threads > INT32_MAX / 2 / FewFills::most_jobs ||
        !fills_.packets[waiting_].take(packet, kernel)) {
      return false;
    }
    fills_.kernels[waiting_] = kernel;
    fills_.ends[waiting_] = (waiting_ > 0 ? fills_.ends[waiting_ - 1] : 0) + threads;
    if (++waiting_ == FewFills::most_jobs) finish();
    return true;
  }

  /// Finds the kernel among those from `First` up to `End` by halving, and calls `launch_kernel`.
  template <int First, int End, class... Arguments>
  void find_kernel([[maybe_unused]] int kernel, const Arguments&... arguments) {
    constexpr int middle = (First + End) / 2;
    if constexpr (First + 1 < End) {
      if (kernel < middle) return find_kernel<First, middle>(kernel, arguments...);
      find_kernel<middle, End>(kernel, arguments...);
    } else if constexpr (grid::kernel_exists(First, grid::widest_gpu_store)) {
      launch_kernel<First>(arguments...);
    }
  }

  template <int Number, class AnyPacket>
  void launch_kernel(const AnyPacket& packet, std::uint32_t threads) {
    if constexpr (grid::JobKernel<Number>::is_indexed) {
      launch(threads, grid::AnyJob<Warp, Number, Number + 1, AnyPacket>{packet, mailbox_, Number});
    } else {
      launch(threads, grid::OneJob<Warp, Number, AnyPacket>{packet});
    }
  }

  template <int Number>
  void launch_kernel(const grid::FlatJob& job) {
    launch(job.threads, grid::Flat<Warp, Number>{job});
  }

  template <int Number>
  void launch_kernel(const grid::TileJob& job) {
    // The scratch memory is rounded up to be aligned for the widest word.
    launch_teams(space_, launch_label_of(operation_), operation_name(), job.tiles,
                 job.scratch_bytes + grid::ragged_width,
                 grid::Tiles<grid::tile_width_of_kernel(Number)>{job});
  }

  template <int Number>
  void launch_kernel(const grid::TypedLaunch& jobs) {
    launch(jobs.threads, grid::TypedJobs<Number - grid::first_typed_kernel>{jobs.packet, mailbox_});
  }

  template <int Number>
  void launch_kernel(const unsigned char* table, const grid::Launch& parts) {
    constexpr bool is_face = Number == grid::face_kernel;
    if constexpr (Number >= grid::first_typed_kernel) {
      launch(parts.threads,
             grid::TypedTable<Number - grid::first_typed_kernel>{table, parts, mailbox_});
    } else {
      launch_table<Number, is_face ? Number : Number + 1, is_face>(table, parts);
    }
  }

  /// Takes the smallest functor that has all the stage's kernels.
  void launch_stage(const unsigned char* table, const grid::JobTable::Stage& stage) {
    grid::KernelSet beyond_copies = stage.kernels;
    beyond_copies[grid::face_kernel] = false;
    beyond_copies >>= grid::end_of_copies;
    if ((stage.kernels >> grid::end_of_fills).none()) {
      launch_table<0, grid::end_of_fills, false>(table, stage.launch);
    } else if (stage.first_kernel == grid::face_kernel && stage.kernels.count() == 1) {
      launch_table<0, 0, true>(table, stage.launch);
    } else if (beyond_copies.none()) {
      launch_table<0, grid::end_of_copies, true>(table, stage.launch);
    } else {
      launch_table<0, grid::job_kernel_count, true>(table, stage.launch);
    }
  }

  template <int First, int End, bool Ghosts>
  void launch_table(const unsigned char* table, const grid::Launch& parts) {
    launch(parts.threads, grid::TableJobs<Warp, First, End, Ghosts>{table, parts, mailbox_});
  }

  template <class Index, class Functor>
  void launch(Index threads, const Functor& functor) {
    launch_threads(space_, launch_label_of(operation_), operation_name(), threads, functor);
  }

  const Space& space_;
  const Operation* operation_;
  bool joins_fills_;
  grid::Mailbox mailbox_{};
  int waiting_ = 0;
  FewFills fills_;
};

}  // namespace stridefill::detail
