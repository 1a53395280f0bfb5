/// \file
/// The kernel for ghost cells.
#pragma once

#include "kernels/grid/shared/face_job.h"
#include "kernels/kokkos/intrinsics.hpp"

namespace stridefill::detail::grid {

/// A thread's ghost words. All that it copies are loaded before the first is stored.
template <int Width>
KOKKOS_FORCEINLINE_FUNCTION void write_ghost_words(const FaceRules* rules, Ghost ghost) {
  constexpr int depth = Width < 16 ? 5 : 3;
  Word<Width> signs{};
  const bool may_negate = ghost.negates_all || ghost.negated_channels != 0;
  if (may_negate) {
    STRIDEFILL_UNROLL
    for (uint32_t i = 0; i < Word<Width>::count; ++i) {
      signs.parts[i] = signs_part(rules, ghost.offset + 4 * i);
    }
  }
  const auto write_next = [&](const Word<Width>& word) {
    store(ghost.dst,
          may_negate && is_negated(&ghost, ghost.channel) ? word ^ signs : Word<Width>(word));
    ghost.dst += ghost.step;
    ghost.channel += ghost.channel_step;
  };

  if (ghost.constant_start >= 0) {
    Word<Width> word{};
    STRIDEFILL_NO_UNROLL
    for (int k = 0; k < ghost.count; ++k) {
      if (k == 0 || ghost.constant_step * ghost.channel_step != 0) {
        const int start = ghost.constant_start + ghost.channel * ghost.constant_step;
        STRIDEFILL_UNROLL
        for (uint32_t i = 0; i < Word<Width>::count; ++i) {
          word.parts[i] = constant_part(rules, start, ghost.offset + 4 * i);
        }
      }
      write_next(word);
    }
    return;
  }
  STRIDEFILL_NO_UNROLL
  for (; ghost.count > 0; ghost.count -= depth) {
    Word<Width> words[depth];
    STRIDEFILL_UNROLL
    for (int k = 0; k < depth; ++k) {
      words[k] = k < ghost.count ? load<Width>(ghost.dst + ghost.to_source + k * ghost.step)
                                 : Word<Width>{};
    }
    STRIDEFILL_UNROLL
    for (int k = 0; k < depth; ++k) {
      if (k < ghost.count) write_next(words[k]);
    }
  }
}

KOKKOS_FORCEINLINE_FUNCTION void run_face(const FaceJob* job, const FaceAxis* axes,
                                          const FaceRules* rules, uint32_t thread) {
  if (thread >= job->threads) return;
  const Ghost ghost = find_ghost(job, axes, rules, thread);
  if (job->width == 8) return write_ghost_words<8>(rules, ghost);
  if (job->width == 4) return write_ghost_words<4>(rules, ghost);
  if (job->width == 16) return write_ghost_words<16>(rules, ghost);
  if (job->width == 2) return write_ghost_words<2>(rules, ghost);
  write_ghost_words<1>(rules, ghost);
}

/// Every face of a boundary, in one launch with no table in memory.
struct Faces {
  FacePacket packet;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(uint32_t thread) const {
    int face = 0;
    while (face + 1 < most_folded_axes && thread >= packet.jobs[face].threads) {
      thread -= packet.jobs[face].threads;
      ++face;
    }
    run_face(&packet.jobs[face], packet.axes[face], &packet.rules, thread);
  }
};

/// A face in a batch's table, where its axes and then its rules follow the job.
KOKKOS_FORCEINLINE_FUNCTION void run_face_in_table(const unsigned char* place, uint32_t thread) {
  const auto* job = reinterpret_cast<const FaceJob*>(place);
  const auto* axes = reinterpret_cast<const FaceAxis*>(job + 1);
  const auto* rules = reinterpret_cast<const FaceRules*>(axes + job->rank);
  const uint32_t launched = launched_threads(job);
  if (thread >= launched) return;
  STRIDEFILL_NO_UNROLL
  for (; thread < job->threads; thread += launched) run_face(job, axes, rules, thread);
}

}  // namespace stridefill::detail::grid
