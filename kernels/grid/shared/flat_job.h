/// \file
/// What a grid of threads is told about a flat job. For C++ and OpenCL C.
///
/// A flat job numbers its items in the order of their addresses, as a hand-written lambda does. A
/// warp takes a few consecutive turns of them, and each thread turns its items' numbers into
/// offsets. An item is one aligned word of a run, or the three words of a pixel.
#ifndef STRIDEFILL_GRID_FLAT_JOB_H
#define STRIDEFILL_GRID_FLAT_JOB_H

#ifndef __OPENCL_VERSION__
#include "kernels/grid/shared/job.h"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail::grid)

enum {
  /// The most items that one thread takes.
  most_flat_items = 8,
  /// A value repeats within so many four-byte parts: three of the widest words.
  flat_pattern_parts = 12,
  /// A thread's fourth item has the same word of the value as its first, and so on.
  flat_phases = 3,
};

/// Where an item lies: in words of the destination and the source, and in bytes of the mask. Sums
/// may wrap round on the way. The result is read as signed.
typedef struct FlatPlace {
  uint32_t dst;
  uint32_t selector;
  uint32_t src;
} FlatPlace;

/// No word of the destination lies at this place or beyond.
#define STRIDEFILL_NO_FLAT_PLACE 0x80000000U

/// An item's place is a sum over the axes: the whole steps of each that come before the item, times
/// that axis's jump.
///
/// Take rows of 4 words that start 10 words apart. Axis 0 has steps of 1 item and the jump 1. Axis
/// 1 has steps of 4 items and the jump 6, which is the gap. Item 9 lies at 9 * 1 + 9 / 4 * 6 = 21.
typedef struct FlatAxis {
  /// Dividing by the items in a step is multiplying by this, and shifting right by 31 + `shift`.
  /// It is two instructions where `divide` has five, which shows in a kernel as short as this.
  uint32_t multiplier;
  uint32_t shift;
  FlatPlace jump;
} FlatAxis;

/// Which items prefetch their sector before they are written.
enum FlatPrefetch {
  prefetch_nothing,
  prefetch_selected,
  /// Those too, unless nearly all of a warp's are. The mask then probably has a run there, which
  /// writes whole sectors.
  prefetch_unless_in_run,
  /// The first and the last word of a run, if they leave a part of their sector unwritten.
  prefetch_ends,
};

/// The members that `Job` has too mean the same here.
typedef struct FlatJob {
  Offsets origin;
  uint32_t threads;
  /// The threads that take their full count of items. The rest take one each of those left over.
  uint32_t full_threads;
  Divisor items_in_run;      ///< Set only for `prefetch_ends`.
  Divisor words_in_pattern;  ///< After so many words the value repeats.

  uint8_t rank;
  uint8_t selector_size;
  uint8_t inverted;
  uint8_t prefetch;     ///< A `FlatPrefetch`.
  uint8_t sector_mask;  ///< A sector's size less one.
  /// Whether the mask and the source are marked to leave the cache before other lines do.
  uint8_t inputs_leave_first;
  /// Whether a warp in which many pixels are selected deals their words out among its threads.
  uint8_t deals_words;

  uint32_t pattern[flat_pattern_parts];
  FlatAxis axes[most_job_axes];
} FlatJob;

/// The number of a full thread's first item, of `count`. Its others follow a warp apart.
STRIDEFILL_FUNCTION uint32_t first_flat_item(uint32_t thread, uint32_t warp, int count) {
  return thread / warp * warp * (uint32_t)count + thread % warp;
}

/// The number of the one item of a thread that comes after the full ones.
STRIDEFILL_FUNCTION uint32_t leftover_flat_item(const FlatJob* job, uint32_t thread, int count) {
  return thread + job->full_threads * (uint32_t)(count - 1);
}

STRIDEFILL_FUNCTION uint32_t steps_before(FlatAxis axis, uint32_t number) {
  return high_product(2 * number, axis.multiplier) >> axis.shift;
}

STRIDEFILL_FUNCTION FlatPlace jumped(FlatPlace place, FlatPlace jump, uint32_t steps) {
  const FlatPlace result = {place.dst + jump.dst * steps, place.selector + jump.selector * steps,
                            place.src + jump.src * steps};
  return result;
}

/// Finds the places of `count` items, from number `first` on and `spacing` apart.
STRIDEFILL_FUNCTION void place_flat_items(const FlatJob* job, uint32_t first, uint32_t spacing,
                                          int count, FlatPlace* places) {
  const uint32_t last = first + spacing * (uint32_t)(count - 1);
  const FlatPlace start = {0, 0, 0};
  FlatPlace shared = start;
  STRIDEFILL_UP_TO(k, count, most_flat_items) {
    places[k] = jumped(start, job->axes[0].jump, first + spacing * (uint32_t)k);
  }
  STRIDEFILL_UNROLL
  for (int i = 1; i < most_job_axes; ++i) {
    if (i >= job->rank) break;
    const FlatAxis axis = job->axes[i];
    const uint32_t steps = steps_before(axis, first);
    // On the outer axes, nearly every thread has all its items within one step.
    if (count > 2 && steps == steps_before(axis, last)) {
      shared = jumped(shared, axis.jump, steps);
      continue;
    }
    STRIDEFILL_UP_TO(k, count, most_flat_items) {
      const uint32_t number = first + spacing * (uint32_t)k;
      places[k] = jumped(places[k], axis.jump, steps_before(axis, number));
    }
  }
  STRIDEFILL_UP_TO(k, count, most_flat_items) places[k] = jumped(places[k], shared, 1);
}

/// Part `part` of the value's word number `word`. A narrower word is in the low bytes of one part.
STRIDEFILL_FUNCTION uint32_t flat_pattern_part(const FlatJob* job, int width, uint32_t word,
                                               int part) {
  const uint32_t byte = word * (uint32_t)width;
  return job->pattern[byte / 4 + (uint32_t)part] >> (byte % 4 * 8);
}

/// Whether a word is its run's first or last, and leaves a part of its sector unwritten. `address`
/// has the low bits of its address.
STRIDEFILL_FUNCTION bool flat_word_ends_within_sector(const FlatJob* job, int width,
                                                      uint32_t address, uint32_t number) {
  const uint32_t column = modulo(number, job->items_in_run);
  const uint32_t start = column == 0 ? address : 0;
  const uint32_t end = column + 1 == job->items_in_run.value ? address + (uint32_t)width : 0;
  return ((start | end) & job->sector_mask) != 0;
}

STRIDEFILL_END_NAMESPACE
#endif
