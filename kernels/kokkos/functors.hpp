/// \file
/// The functors that `parallel_for` runs: for one job, for a few fills, and for a table of jobs.
#pragma once

#include <utility>

#include "kernels/kokkos/vectors.hpp"
#include "kernels/kokkos/words.hpp"

namespace stridefill::detail::grid {

/// Kernels are numbered by action, then by shape, so those of fills come first.
inline constexpr int kernel_count = (static_cast<int>(Action::count_skipped) + 1) * gpu_shapes;

KOKKOS_FORCEINLINE_FUNCTION int kernel_of(const Job& job) {
  return static_cast<int>(job.action) * gpu_shapes + job.shape;
}

template <int Number>
struct Kernel {
  static constexpr auto action = static_cast<Action>(Number / gpu_shapes);
  static constexpr int width = shapes[Number % gpu_shapes].width;
  static constexpr int lanes = shapes[Number % gpu_shapes].lanes;
  /// Whether any job asks for it.
  static constexpr bool exists =
      action == Action::count_skipped
          ? lanes == 1 && (width == 4 || width == 8)
          : lanes == 1 || (action != Action::fill && action != Action::indexed);

  KOKKOS_FORCEINLINE_FUNCTION static void run(const Job& job, const GridAxis* axes,
                                              const uint32_t* pattern, uint32_t thread) {
    const Cursor cursor = Cursor::start<action>(job, axes, thread);
    if constexpr (lanes == 1) {
      write_words<action, width>(job, pattern, cursor);
    } else if constexpr (action == Action::identity) {
      Vectors<width, lanes>(job, cursor, job.diagonal_step).identity(job, pattern);
    } else {
      Vectors<width, lanes>(job, cursor, 1)
          .template masked<action == Action::masked_copy>(job, pattern);
    }
  }
};

/// Runs whichever kernel the job asks for, from `Number` up to `End`. A warp takes one job.
template <int End, int Number = 0>
KOKKOS_FORCEINLINE_FUNCTION void run_any(const Job& job, const GridAxis* axes,
                                         const uint32_t* pattern, uint32_t thread) {
  if constexpr (Kernel<Number>::exists && Kernel<Number>::action != Action::count_skipped) {
    if (kernel_of(job) == Number) return Kernel<Number>::run(job, axes, pattern, thread);
  }
  if constexpr (Number + 1 < End) run_any<End, Number + 1>(job, axes, pattern, thread);
}

template <int Number>
struct OneJob {
  Packet packet;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(uint32_t thread) const {
    Kernel<Number>::run(packet.job, packet.axes, packet.pattern, thread);
  }
};

/// A halo's faces, or a value's channels, in one launch with no table in memory.
struct FewFills {
  static constexpr int most_jobs = 6;
  static constexpr int most_axes = 4;
  static constexpr int most_pattern_words = 12;

  uint32_t ends[most_jobs];
  PacketOf<most_axes, most_pattern_words> packets[most_jobs];

  KOKKOS_FORCEINLINE_FUNCTION void operator()(uint32_t thread) const {
    int i = 0;
    while (thread >= ends[i]) ++i;
    run_any<gpu_shapes>(packets[i].job, packets[i].axes, packets[i].pattern,
                        i == 0 ? thread : thread - ends[i - 1]);
  }
};

/// One launch of a batch. Fills alone need far fewer registers than all kernels together.
template <bool OnlyFills>
struct TableJobs {
  const unsigned char* table;
  Launch launch;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(uint64_t thread) const {
    const auto unit = static_cast<uint32_t>(thread >> warp_shift);
    const auto* slots = reinterpret_cast<const Slot*>(table + launch.slots);
    const auto* index = reinterpret_cast<const uint32_t*>(table + launch.index);
    uint32_t low = index[unit >> launch.index_shift];
    uint32_t high = index[(unit >> launch.index_shift) + 1];
    while (low < high) {
      const uint32_t middle = high - (high - low) / 2;
      if (slots[middle].first_unit <= unit) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    const Slot slot = slots[low];
    const auto* packet = reinterpret_cast<const Job*>(table + uint64_t{8} * slot.packet);
    const Job job = *packet;
    const auto* axes = reinterpret_cast<const GridAxis*>(packet + 1);
    run_any<OnlyFills ? gpu_shapes : kernel_count>(
        job, axes, reinterpret_cast<const uint32_t*>(axes + job.rank),
        static_cast<uint32_t>(thread) - (slot.first_unit << warp_shift));
  }
};

}  // namespace stridefill::detail::grid
