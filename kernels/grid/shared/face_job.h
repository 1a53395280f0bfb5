/// \file
/// What a grid of threads is told about a face of ghost cells. For C++ and OpenCL C.
///
/// A thread takes one word of one ghost cell, and folds each of its indices to find the cell that
/// it copies. It then walks an axis that is not folded, such as that of the variables, along which
/// the distance to that cell stays the same.
#ifndef STRIDEFILL_GRID_FACE_JOB_H
#define STRIDEFILL_GRID_FACE_JOB_H

#ifndef __OPENCL_VERSION__
#include "core/plan/fold.h"
#include "kernels/grid/shared/arithmetic.h"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail::grid)

enum {
  most_face_axes = 8,
  /// Stands for no axis.
  no_axis = 255,
};

typedef struct FaceAxis {
  int64_t stride;
  Divisor threads;
} FaceAxis;

/// The members that `Face` has too mean the same here.
typedef struct FaceJob {
  int64_t origin;
  int64_t first[most_folded_axes];
  int64_t gap;
  Divisor words;  ///< In a run.
  uint32_t gap_at;
  uint32_t threads;
  uint32_t walk_extent;
  uint32_t per_thread;
  uint32_t first_channel;

  uint8_t rank;
  uint8_t width;  ///< Of a word.
  uint8_t own;
  uint8_t axis_of[most_folded_axes];
  uint8_t channel_axis;
  int8_t channel_step;
  uint8_t walk_axis;
  /// Whether a thread's items are neighbours, as suits a CPU. If not, neighbouring threads' are.
  uint8_t walks_in_a_row;
  /// In a batch, each thread that is launched does the work of 2 to this power of the job's, to
  /// share the cost of its search through the table.
  uint8_t rounds_shift;
} FaceJob;

/// What the faces of one launch share.
typedef struct FaceRules {
  AxisRules axes[most_folded_axes];
  Divisor element;    ///< Its bytes.
  uint32_t signs[4];  ///< Sign bits repeat within 16 bytes.
  uint32_t constants[most_constant_bytes / 4];
} FaceRules;

/// Everything about a boundary, within the 1,024 bytes of arguments that OpenCL guarantees.
typedef struct FacePacket {
  FaceJob jobs[most_folded_axes];
  FaceAxis axes[most_folded_axes][most_face_axes];
  FaceRules rules;
} FacePacket;

/// A thread's first word, and how to get to its others.
typedef struct Ghost {
  int64_t dst;
  int64_t step;
  int64_t to_source;  ///< From a word to the one that it copies.
  int count;
  uint32_t offset;  ///< Of the word in its run.
  int channel;
  int channel_step;
  int constant_start;  ///< Where the cell's constant starts; or -1 if it copies.
  int constant_step;   ///< From one channel's constant to the next.
  uint64_t negated_channels;
  bool negates_all;
} Ghost;

/// The threads that a batch launches for the job. Each takes every so many of the job's own.
STRIDEFILL_FUNCTION uint32_t launched_threads(STRIDEFILL_IN_JOB FaceJob* job) {
  return ((job->threads - 1) >> job->rounds_shift) + 1;
}

/// Applies one axis's rules to a cell that has this index on it.
STRIDEFILL_FUNCTION void fold_ghost(Ghost* ghost, STRIDEFILL_IN_JOB AxisRules* rules, int64_t index,
                                    int64_t stride, uint32_t element_bytes) {
  const int64_t interior = rules->interior;
  if (index >= 0 && index < interior) return;
  const int high = index >= 0;
  const int rule = rules->sides[high].rule;
  const bool per_channel = rules->sides[high].per_channel;
  if (rule == rule_none) return;
  if (rule == rule_constant) {
    ghost->constant_start = rules->sides[high].constant_offset;
    ghost->constant_step = per_channel ? (int)element_bytes : 0;
    return;
  }
  const Folded folded = fold_index(index, interior, rule, rules->sides[high].shares_end);
  ghost->to_source += (folded.index - index) * stride;
  const uint64_t negated = folded.is_odd ? rules->negated_channels[high] : 0;
  if (per_channel) {
    ghost->negated_channels ^= negated;
  } else if (negated != 0) {
    ghost->negates_all = !ghost->negates_all;
  }
}

/// Decodes the number of a thread, which is below the job's count, and folds its cell.
STRIDEFILL_FUNCTION Ghost find_ghost(STRIDEFILL_IN_JOB FaceJob* job,
                                     STRIDEFILL_IN_JOB FaceAxis* axes,
                                     STRIDEFILL_IN_JOB FaceRules* rules, uint32_t thread) {
  Ghost ghost = {job->origin, 0, 0, 1, 0, (int)job->first_channel, 0, -1, 0, 0, false};
  if (job->words.value > 1) {
    const Divisor words = {job->words.value, job->words.multiplier};
    ghost.offset = modulo(thread, words) * job->width;
    ghost.dst += ghost.offset;
    thread = divide(thread, words);
  }
  uint32_t positions[most_folded_axes] = {0, 0, 0};
  STRIDEFILL_NO_UNROLL
  for (int i = 0; i < job->rank; ++i) {
    const Divisor threads = {axes[i].threads.value, axes[i].threads.multiplier};
    const uint32_t rest = divide(thread, threads);
    uint32_t position = thread - rest * threads.value;
    thread = rest;
    if (i == job->walk_axis) {
      const uint32_t spacing = job->walks_in_a_row ? 1 : threads.value;
      if (job->walks_in_a_row) position *= job->per_thread;
      // Only a thread's last item can lie beyond the axis, unless it walks in a row.
      const uint32_t last = position + (job->per_thread - 1) * spacing;
      const int excess = (int)last + 1 - (int)job->walk_extent;
      ghost.count = (int)job->per_thread - (excess <= 0 ? 0 : job->walks_in_a_row ? excess : 1);
      ghost.step = axes[i].stride * spacing;
      if (i == job->channel_axis) ghost.channel_step = job->channel_step * (int)spacing;
    }
    if (i == job->channel_axis) ghost.channel += job->channel_step * (int)position;
    STRIDEFILL_UNROLL
    for (int k = 0; k < most_folded_axes; ++k) {
      if (i == job->axis_of[k]) positions[k] = position;
    }
    ghost.dst += axes[i].stride * position;
  }
  // The sweep's last axis is undone first.
  STRIDEFILL_UNROLL
  for (int k = most_folded_axes - 1; k >= 0; --k) {
    if (job->axis_of[k] == no_axis) continue;
    const int64_t stride = axes[job->axis_of[k]].stride;
    int64_t index = job->first[k] + positions[k];
    if (k == job->own && positions[k] >= job->gap_at) {
      index += job->gap;
      ghost.dst += job->gap * stride;
    }
    if (ghost.constant_start < 0)
      fold_ghost(&ghost, &rules->axes[k], index, stride, rules->element.value);
  }
  return ghost;
}

/// Whether the word's sign changes in this channel.
STRIDEFILL_FUNCTION bool is_negated(const Ghost* ghost, int channel) {
  const bool listed = channel < most_listed_channels && (ghost->negated_channels >> channel & 1);
  return listed != ghost->negates_all;
}

/// Four bytes of the sign bits, from `offset` bytes into a run on. Those of a word never straddle
/// two parts, since it lies at a multiple of its width.
STRIDEFILL_FUNCTION uint32_t signs_part(STRIDEFILL_IN_JOB FaceRules* rules, uint32_t offset) {
  return rules->signs[offset / 4 % 4] >> (offset % 4 * 8);
}

/// Four bytes of a run that repeats the constant at `start`, from `offset` bytes into the run on.
STRIDEFILL_FUNCTION uint32_t constant_part(STRIDEFILL_IN_JOB FaceRules* rules, int start,
                                           uint32_t offset) {
  const Divisor element = {rules->element.value, rules->element.multiplier};
  uint32_t phase = modulo(offset, element);
  if ((element.value | phase) % 4 == 0) return rules->constants[((uint32_t)start + phase) / 4];
  uint32_t part = 0;
  STRIDEFILL_NO_UNROLL
  for (int shift = 0; shift < 32; shift += 8) {
    const uint32_t byte = (uint32_t)start + phase;
    part |= (rules->constants[byte / 4] >> (byte % 4 * 8) & 0xFF) << shift;
    phase = phase + 1 == element.value ? 0 : phase + 1;
  }
  return part;
}

STRIDEFILL_END_NAMESPACE
#endif
