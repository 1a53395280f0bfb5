/// \file
/// The functors that `parallel_for` runs for jobs: for one, for a few fills, and for a table of
/// them.
#pragma once

#include <cstring>

#include "kernels/grid/shared/table.h"
#include "kernels/grid/walk/geometry.hpp"
#include "kernels/kokkos/faces.hpp"
#include "kernels/kokkos/fills.hpp"
#include "kernels/kokkos/vectors.hpp"

namespace stridefill::detail::grid {

/// The widest store of a GPU.
inline constexpr int widest_gpu_store = 16;

/// The kernel of a job, by its number in `kernel_list.hpp`.
template <int Number>
struct JobKernel {
  static constexpr bool exists = kernel_exists(Number, widest_gpu_store);
  static constexpr Which which = work_of_kernel(Number).which;
  static constexpr What what = work_of_kernel(Number).what;
  static constexpr Where where = work_of_kernel(Number).where;
  static constexpr bool is_indexed = work_of_kernel(Number).is_indexed();
  static constexpr int width = shape_of_kernel(Number).width;
  static constexpr int lanes = shape_of_kernel(Number).lanes;
  static constexpr int mask_bytes = shape_of_kernel(Number).mask_bytes;

  /// Returns whether all the indices of the thread were in range.
  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION static bool run(const Job& job, const GridAxis* axes,
                                              const uint32_t* pattern, uint32_t thread) {
    const Cursor cursor = start_walk(
        &job, axes, thread, which != which_all || where != where_strides, what == what_source);
    bool in_range = true;
    if constexpr (lanes > 1 && which == which_matrix) {
      Vectors<Warp, width, lanes, 1>(job, cursor, job.diagonal_step).identity(job, pattern);
    } else if constexpr (lanes > 1) {
      static_assert(which == which_masked && where == where_strides);
      Vectors<Warp, width, lanes, mask_bytes>(job, cursor, mask_bytes)
          .template masked<what == what_source>(job, pattern);
    } else if constexpr (what == what_pattern) {
      in_range = fill_words<which, where, width>(job, pattern, cursor);
    } else if constexpr (what == what_source) {
      in_range = copy_words<which, where, width>(job, pattern, cursor);
    } else {
      static_assert(which == which_skipped && what == what_count);
      count_skipped<width>(job, cursor);
    }
    return in_range;
  }
};

/// The kernels below these numbers are the plain fills, and those with the plain copies. A functor
/// that can run only them needs far fewer registers than one for all.
inline constexpr int end_of_fills = shape_count;
inline constexpr int end_of_copies = 2 * shape_count;
static_assert(work_of_kernel(0) == works::fill && work_of_kernel(end_of_fills) == works::copy);

/// Runs whichever of the kernels from `First` up to `End` has this number. A warp takes one job.
/// Returns what `JobKernel::run` does.
template <class Warp, int First, int End>
KOKKOS_FORCEINLINE_FUNCTION bool run_any([[maybe_unused]] int kernel,
                                         [[maybe_unused]] const Job& job,
                                         [[maybe_unused]] const GridAxis* axes,
                                         [[maybe_unused]] const uint32_t* pattern,
                                         [[maybe_unused]] uint32_t thread) {
  constexpr int middle = (First + End) / 2;
  bool in_range = true;
  if constexpr (First + 1 < End) {
    in_range = kernel < middle ? run_any<Warp, First, middle>(kernel, job, axes, pattern, thread)
                               : run_any<Warp, middle, End>(kernel, job, axes, pattern, thread);
  } else if constexpr (First < End) {
    if constexpr (JobKernel<First>::exists && JobKernel<First>::what != what_count) {
      in_range = JobKernel<First>::template run<Warp>(job, axes, pattern, thread);
    }
  }
  return in_range;
}

/// A job whose patterns follow its axes closely, in room for so many axes. A launch costs less the
/// fewer bytes its functor has.
template <int Axes>
struct CompactPacket {
  static constexpr int parts_in_axis = sizeof(GridAxis) / sizeof(uint32_t);

  Job job;
  union {
    GridAxis axes[Axes];
    uint32_t parts[Axes * parts_in_axis];
  };

  /// Takes the job, unless it needs more room.
  bool take(const Packet& packet, int kernel) noexcept {
    const auto rank = static_cast<std::size_t>(packet.job.rank);
    const auto pattern_parts = static_cast<std::size_t>(pattern_parts_of(packet.job, kernel));
    if (rank * parts_in_axis + pattern_parts > std::size(parts)) return false;
    job = packet.job;
    std::memcpy(axes, packet.axes, rank * sizeof(GridAxis));
    std::memcpy(parts + rank * parts_in_axis, packet.pattern, pattern_parts * sizeof(uint32_t));
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION const uint32_t* pattern() const {
    return parts + static_cast<std::size_t>(job.rank) * parts_in_axis;
  }
};

/// Room for all but the highest ranks and the longest values.
using UsualPacket = CompactPacket<8>;

/// Room for any job.
using LargestPacket = CompactPacket<(sizeof(Packet) - sizeof(Job) - 1) / sizeof(GridAxis) + 1>;

/// A job with no index list.
template <class Warp, int Number, class AnyPacket>
struct OneJob {
  AnyPacket packet;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(uint32_t thread) const {
    JobKernel<Number>::template run<Warp>(packet.job, packet.axes, packet.pattern(), thread);
  }
};

/// A job that may have one, and whose kernel is any of those from `First` up to `End`.
template <class Warp, int First, int End, class AnyPacket>
struct AnyJob {
  AnyPacket packet;
  Mailbox mailbox;
  int kernel;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(uint32_t thread) const {
    if (!run_any<Warp, First, End>(kernel, packet.job, packet.axes, packet.pattern(), thread)) {
      report_index(packet.job, packet.axes, thread, mailbox);
    }
  }
};

/// The fills of a value's channels, where those are not adjacent, in one launch with no table.
template <class Warp>
struct FewFills {
  static constexpr int most_jobs = 6;

  uint32_t ends[most_jobs];
  int kernels[most_jobs];
  CompactPacket<6> packets[most_jobs];

  KOKKOS_FORCEINLINE_FUNCTION void operator()(uint32_t thread) const {
    int i = 0;
    while (thread >= ends[i]) ++i;
    run_any<Warp, 0, end_of_fills>(kernels[i], packets[i].job, packets[i].axes,
                                   packets[i].pattern(), i == 0 ? thread : thread - ends[i - 1]);
  }
};

/// One launch of a batch, whose jobs' kernels are from `First` up to `End`, or faces if it has
/// `Ghosts`.
template <class Warp, int First, int End, bool Ghosts>
struct TableJobs {
  const unsigned char* table;
  Launch launch;
  Mailbox mailbox;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(uint64_t thread) const {
    const TabledJob found = find_job(table, &launch, thread);
    const unsigned char* place = found.place;
    const uint32_t own = found.thread;
    const int kernel = found.slot->kernel_number;
    if (Ghosts && kernel == face_kernel) return run_face_in_table(place, own);
    const Job job = *reinterpret_cast<const Job*>(place);
    const auto* axes = reinterpret_cast<const GridAxis*>(place + sizeof(Job));
    const auto* pattern = reinterpret_cast<const uint32_t*>(axes + job.rank);
    if (!run_any<Warp, First, End>(kernel, job, axes, pattern, own)) {
      // From the table, so that the job's copy holds no register for this.
      report_index(*reinterpret_cast<const Job*>(place), axes, own, mailbox);
    }
  }
};

}  // namespace stridefill::detail::grid
