/// \file
/// What one thread of each typed kernel does. For C++ and OpenCL C, each of which brings its own
/// access to memory: a `Place`, `load_number`, `store_number` and `combine_atomically`.
#ifndef STRIDEFILL_GRID_TYPED_THREADS_H
#define STRIDEFILL_GRID_TYPED_THREADS_H
#if !defined(__OPENCL_VERSION__) || defined(TYPED)

#ifndef __OPENCL_VERSION__
#include "kernels/grid/shared/images.h"
#include "kernels/grid/shared/report.h"
#include "kernels/grid/shared/typed_job.h"
#include "kernels/kokkos/numbers.hpp"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail::grid)

/// What each operand's offsets count from.
typedef struct Places {
  Place dst;
  Place selector;
  Place src;
} Places;

/// An item's offsets, and its position along each of the job's `axis_of`.
typedef struct TypedItem {
  Offsets at;
  uint32_t position[most_folded_axes];
} TypedItem;

STRIDEFILL_FUNCTION STRIDEFILL_IN_JOB GridAxis* axes_of(STRIDEFILL_IN_JOB TypedJob* job) {
  return (STRIDEFILL_IN_JOB GridAxis*)(job + 1);
}

STRIDEFILL_FUNCTION STRIDEFILL_IN_JOB FoldedAxis* folded_axes_of(STRIDEFILL_IN_JOB TypedJob* job) {
  return (STRIDEFILL_IN_JOB FoldedAxis*)(axes_of(job) + job->rank);
}

STRIDEFILL_FUNCTION TypedItem find_item(STRIDEFILL_IN_JOB TypedJob* job, uint32_t number) {
  TypedItem item = {job->origin, {0, 0, 0}};
  STRIDEFILL_NO_UNROLL
  for (int a = 0; a < job->rank; ++a) {
    const GridAxis axis = axes_of(job)[a];
    uint32_t digit = number;
    if (a + 1 < job->rank) {
      number = divide(number, axis.threads);
      digit -= number * axis.threads.value;
    }
    item.at.dst += axis.stride.dst * digit;
    item.at.selector += axis.stride.selector * digit;
    item.at.src += axis.stride.src * digit;
    STRIDEFILL_UNROLL
    for (int k = 0; k < most_folded_axes; ++k) {
      if (job->axis_of[k] == a) item.position[k] = digit;
    }
  }
  return item;
}

/// A number of 2 to the power `shift` bytes, at any address unless `is_aligned`.
STRIDEFILL_FUNCTION uint64_t read_number(Place from, int shift, bool is_aligned) {
  if (is_aligned) return load_number(from, shift);
  uint64_t bits = 0;
  STRIDEFILL_NO_UNROLL
  for (int i = 0; i < 1 << shift; ++i) bits |= load_number(from + i, 0) << 8 * i;
  return bits;
}

STRIDEFILL_FUNCTION void write_number(Place to, uint64_t bits, int shift, bool is_aligned) {
  if (is_aligned) {
    store_number(to, bits, shift);
    return;
  }
  STRIDEFILL_NO_UNROLL
  for (int i = 0; i < 1 << shift; ++i) store_number(to + i, bits >> 8 * i, 0);
}

/// The items of one thread of `typed_combine`, which lie at equal steps.
typedef struct OwnItems {
  Offsets first;
  Offsets step;
  int count;
} OwnItems;

STRIDEFILL_FUNCTION Offsets times(Offsets offsets, int64_t factor) {
  const Offsets product = {offsets.dst * factor, offsets.selector * factor, offsets.src * factor};
  return product;
}

/// How many of a thread's items, at `position` and then at steps of `step`, lie before `end`.
STRIDEFILL_FUNCTION int items_before(uint32_t end, uint32_t position, uint32_t step) {
  int count = 0;
  STRIDEFILL_UP_TO(i, typed_items, typed_items)
  count += position + (uint32_t)i * step < end ? 1 : 0;
  return count;
}

/// In a tile, a thread's items are one column's. A warp's first items are 16 by 2: whole sectors of
/// the destination, while its next items use up the source's.
STRIDEFILL_FUNCTION OwnItems find_own_items(STRIDEFILL_IN_JOB TypedJob* job, uint32_t thread) {
  const uint32_t number = job->has_tiles != 0 ? thread >> typed_tile_threads_shift : thread;
  const TypedItem item = find_item(job, number);
  OwnItems own = {item.at, item.at, 0};
  if (number >= job->items) return own;
  if (job->has_tiles == 0) {
    const GridAxis part = axes_of(job)[job->axis_of[0]];
    own.step = times(part.stride, part.threads.value);
    own.count = items_before((uint32_t)job->limit, item.position[0], part.threads.value);
    return own;
  }
  const int column_shift = typed_tile_shift - typed_row_shift;
  const uint32_t warp = thread >> typed_tile_shift & 3;
  const uint32_t lane = thread & 31;
  const uint32_t x = (lane & ((1U << typed_row_shift) - 1)) | (warp << typed_row_shift & 31);
  const uint32_t y =
      (lane >> typed_row_shift) + (warp >> column_shift << column_shift) * typed_items;
  if ((item.position[0] << typed_tile_shift) + x >= job->limit) return own;
  // The first two axes step from tile to tile.
  const Offsets along = axes_of(job)[0].stride;
  const Offsets across = axes_of(job)[1].stride;
  const Offsets down = {across.dst >> typed_tile_shift, 0, across.src >> typed_tile_shift};
  own.first.dst += x * (along.dst >> typed_tile_shift) + y * down.dst;
  own.first.src += x * (along.src >> typed_tile_shift) + y * down.src;
  own.step = times(down, 1 << column_shift);
  own.count = items_before((uint32_t)job->step, (item.position[1] << typed_tile_shift) + y,
                           1U << column_shift);
  return own;
}

// The next three take a type or a size that is known only at run time. Each branches on it once,
// and then treats all the items with it as a constant. A `known` size of 0 stands for no alignment.

STRIDEFILL_FUNCTION void load_items(Place first, int64_t step, int count, int shift,
                                    bool is_aligned, uint64_t* bits) {
  STRIDEFILL_UNROLL
  for (int known = 0; known <= 3; ++known) {
    if (known != (is_aligned ? shift : 0)) continue;
    STRIDEFILL_UP_TO(i, count, typed_items)
    bits[i] = read_number(first + i * step, known == 0 ? shift : known, known != 0);
  }
}

STRIDEFILL_FUNCTION void store_items(Place first, int64_t step, int count, int shift,
                                     bool is_aligned, const uint64_t* bits) {
  STRIDEFILL_UNROLL
  for (int known = 0; known <= 3; ++known) {
    if (known != (is_aligned ? shift : 0)) continue;
    STRIDEFILL_UP_TO(i, count, typed_items)
    write_number(first + i * step, bits[i], known == 0 ? shift : known, known != 0);
  }
}

STRIDEFILL_FUNCTION void convert_items(int from, int to, uint64_t* bits) {
  if (from == number_f64 && to == number_f32) {
    STRIDEFILL_UP_TO(i, typed_items, typed_items)
    bits[i] = to_single(bits[i], number_f64, number_f32);
    return;
  }
  STRIDEFILL_UNROLL
  for (int known = number_f16; known <= number_f64; ++known) {
    if (known != from) continue;
    STRIDEFILL_UP_TO(i, typed_items, typed_items) bits[i] = to_single(bits[i], known, number_f16);
  }
  STRIDEFILL_UNROLL
  for (int known = number_f16; known <= number_f64; ++known) {
    if (known != to) continue;
    STRIDEFILL_UP_TO(i, typed_items, typed_items) bits[i] = from_single((uint32_t)bits[i], known);
  }
}

STRIDEFILL_FUNCTION void combine_items(const int which, STRIDEFILL_IN_JOB TypedJob* job,
                                       Places places, uint32_t thread) {
  const OwnItems items = find_own_items(job, thread);
  const int count = items.count;
  if (count == 0) return;
  const Numbers numbers = which == typed_combine ? job->numbers : numbers_of_kernel(which);
  const bool is_aligned = which != typed_combine || job->is_aligned != 0;
  const bool combines = numbers.combine != combine_replace;
  const Place dst = places.dst + items.first.dst;
  uint64_t bits[typed_items] = {0};
  uint64_t own[typed_items] = {0};
  load_items(places.src + items.first.src, items.step.src, count, size_shift_of(numbers.src),
             is_aligned, bits);
  if (combines) load_items(dst, items.step.dst, count, size_shift_of(numbers.dst), true, own);
  if (which == typed_combine && job->negated_channels != 0) {
    STRIDEFILL_UP_TO(i, count, typed_items) {
      const int64_t channel = items.first.selector + i * items.step.selector;
      bits[i] ^= sign_in(job->negated_channels, channel, numbers.src);
    }
  }
  if (numbers.src != numbers.dst) convert_items(numbers.src, numbers.dst, bits);
  if (numbers.combine == combine_sum) {
    STRIDEFILL_UP_TO(i, typed_items, typed_items) bits[i] = sum_of(own[i], bits[i], numbers.dst);
  } else if (combines) {
    STRIDEFILL_UP_TO(i, typed_items, typed_items)
    bits[i] = combined(own[i], bits[i], numbers.dst, numbers.combine);
  }
  store_items(dst, items.step.dst, count, size_shift_of(numbers.dst), is_aligned, bits);
}

/// Returns the report of an index out of range, or 0.
STRIDEFILL_FUNCTION uint64_t scatter_item(STRIDEFILL_IN_JOB TypedJob* job, Places places,
                                          TypedItem item, uint32_t epoch) {
  const Numbers numbers = job->numbers;
  const int size = job->selector_size;
  const uint64_t listed = load_number(places.selector + item.at.selector, size == 4 ? 2 : 3);
  const uint64_t bits =
      read_number(places.src + item.at.src, size_shift_of(numbers.src), job->is_aligned != 0);
  const uint64_t from_first = listed - (uint64_t)(int64_t)job->first_index;
  const uint64_t index = size == 4 ? (uint32_t)from_first : from_first;
  if (index >= (uint64_t)job->limit)
    return job->reporter != 0 ? report_of(listed, size, job->reporter, epoch) : 0;
  combine_atomically(places.dst + (item.at.dst + (int64_t)index * job->step),
                     bits ^ sign_in(job->negated_channels, 0, numbers.src), numbers.dst,
                     numbers.combine);
  return 0;
}

/// The index of a face's item along the `k`th folded axis. It also moves the item past the gap.
STRIDEFILL_FUNCTION int64_t index_along(STRIDEFILL_IN_JOB TypedJob* job, const int k,
                                        TypedItem* item) {
  const int64_t gap = k == job->own && item->position[k] >= job->limit ? job->step : 0;
  item->at.dst += gap * axes_of(job)[job->axis_of[k]].stride.dst;
  return folded_axes_of(job)[k].first + item->position[k] + gap;
}

/// A thread's ghosts are of one layer and one channel.
STRIDEFILL_FUNCTION void write_wall_ghosts(STRIDEFILL_IN_JOB TypedJob* job, Places places,
                                           TypedItem item) {
  STRIDEFILL_IN_JOB FoldedAxis* axis = folded_axes_of(job);
  STRIDEFILL_IN_JOB WallRule* walls = (STRIDEFILL_IN_JOB WallRule*)(axis + 1);
  const int number = job->numbers.dst;
  const int shift = number == number_f32 ? 2 : 3;
  const bool is_aligned = job->is_aligned != 0;
  const int64_t channel = item.at.selector;
  const int64_t index = index_along(job, 0, &item);
  const int side = index >= 0 ? 1 : 0;
  const SideRule rule = axis->rules.sides[side];
  const WallRule wall = walls[side];
  const GridAxis part = axes_of(job)[job->axis_of[1]];
  const Offsets step = times(part.stride, part.threads.value);
  const int count = job->first_index == 0 ? 1
                                          : items_before((uint32_t)job->first_index,
                                                         item.position[1], part.threads.value);
  uint64_t x[typed_items] = {0};
  uint64_t cell_sign = 0;
  uint64_t distance = 0;
  if (wall.formula != formula_value) {
    const Folded cell = fold_index(index, axis->rules.interior, rule.rule, rule.shares_end);
    const int64_t to_cell = (cell.index - index) * axes_of(job)[job->axis_of[0]].stride.dst;
    load_items(places.dst + (item.at.dst + to_cell), step.dst, count, shift, is_aligned, x);
    if (cell.is_odd != 0) cell_sign = sign_in(axis->rules.negated_channels[side], channel, number);
    if (wall.formula == formula_neumann)
      distance = distance_between(index, cell.index, wall.cell_size, number);
  }
  uint64_t v[typed_items] = {0};
  if (wall.has_array != 0) {
    load_items(places.src + item.at.src, step.src, count, shift, is_aligned, v);
    STRIDEFILL_UP_TO(i, count, typed_items) v[i] ^= sign_in(wall.negates_array, 0, number);
  } else if (wall.formula != formula_copy) {
    // The constants are read as whole words, each of which has one double or two singles.
    const int byte = rule.constant_offset + (rule.per_channel != 0 ? (int)channel << shift : 0);
    const uint64_t word = ((STRIDEFILL_IN_JOB uint64_t*)(walls + 2))[byte >> 3];
    STRIDEFILL_UP_TO(i, typed_items, typed_items)
    v[i] = shift == 2 ? (uint32_t)(word >> (byte & 4) * 8) : word;
  }
  STRIDEFILL_UNROLL
  for (int known = number_f32; known <= number_f64; ++known) {
    if (known != number) continue;
    STRIDEFILL_UP_TO(i, typed_items, typed_items)
    x[i] = ghost_of(x[i] ^ cell_sign, v[i], distance, wall.formula, known);
  }
  if ((wall.outward_channels >> channel & 1) != 0) {
    STRIDEFILL_UP_TO(i, count, typed_items) x[i] = kept_outward(x[i], side == 1, number);
  }
  store_items(places.dst + item.at.dst, step.dst, count, shift, is_aligned, x);
}

/// The owner's number, combined with that of a ghost which lies `offset` bytes from it.
STRIDEFILL_FUNCTION uint64_t with_ghost(STRIDEFILL_IN_JOB TypedJob* job, uint64_t bits, Place owner,
                                        int64_t channel, int64_t offset,
                                        uint64_t negated_channels) {
  const Numbers numbers = job->numbers;
  const uint64_t ghost = load_number(owner + offset, size_shift_of(numbers.dst));
  return combined(bits, ghost ^ sign_in(negated_channels, channel, numbers.dst), numbers.dst,
                  numbers.combine);
}

STRIDEFILL_FUNCTION int64_t folded_stride(STRIDEFILL_IN_JOB TypedJob* job, const int k) {
  return k < job->folded_count ? axes_of(job)[job->axis_of[k]].stride.dst : 0;
}

STRIDEFILL_FUNCTION void gather_own_ghosts(STRIDEFILL_IN_JOB TypedJob* job, Places places,
                                           TypedItem item) {
  STRIDEFILL_IN_JOB FoldedAxis* axes = folded_axes_of(job);
  int64_t owner[most_folded_axes] = {0, 0, 0};
  bool is_near[most_folded_axes] = {false, false, false};
  STRIDEFILL_UP_TO(k, job->folded_count, most_folded_axes) {
    owner[k] = index_along(job, k, &item);
    is_near[k] = is_near_an_end(axes + k, owner[k]);
  }
  const int shift = size_shift_of(job->numbers.dst);
  const Place place = places.dst + item.at.dst;
  uint64_t bits = load_number(place, shift);
  bool has_changed = false;
  // All but the owners along the edges take ghosts from one axis alone.
  if ((int)is_near[0] + (int)is_near[1] + (int)is_near[2] > 1) {
    const int most_ghost_axes = job->has_corners != 0 ? most_folded_axes : 1;
    for (Images a = before_images(axes, is_near[0]); next_image(axes, owner[0], &a);) {
      for (Images b = before_images(axes + 1, is_near[1]); next_image(axes + 1, owner[1], &b);) {
        for (Images c = before_images(axes + 2, is_near[2]); next_image(axes + 2, owner[2], &c);) {
          const int ghost_axes =
              (a.steps != 0 ? 1 : 0) + (b.steps != 0 ? 1 : 0) + (c.steps != 0 ? 1 : 0);
          if (ghost_axes == 0 || ghost_axes > most_ghost_axes) continue;
          const int64_t offset = a.steps * folded_stride(job, 0) + b.steps * folded_stride(job, 1) +
                                 c.steps * folded_stride(job, 2);
          bits = with_ghost(job, bits, place, item.at.selector, offset,
                            a.negated_channels ^ b.negated_channels ^ c.negated_channels);
          has_changed = true;
        }
      }
    }
  } else {
    const int k = is_near[2] ? 2 : is_near[1] ? 1 : 0;
    const int64_t index = is_near[2] ? owner[2] : is_near[1] ? owner[1] : owner[0];
    for (Images a = before_images(axes + k, true); next_image(axes + k, index, &a);) {
      if (a.steps == 0) continue;
      bits = with_ghost(job, bits, place, item.at.selector, a.steps * folded_stride(job, k),
                        a.negated_channels);
      has_changed = true;
    }
  }
  if (has_changed) store_number(place, bits, shift);
}

/// Runs one thread of a `TypedKernel`. Returns the report of an index out of range, or 0.
STRIDEFILL_FUNCTION uint64_t run_typed(const int which, STRIDEFILL_IN_JOB TypedJob* job,
                                       Places places, uint32_t thread, uint32_t epoch) {
  if (which == typed_combine || which >= typed_narrow) {
    combine_items(which, job, places, thread);
  } else if (thread < job->items) {
    const TypedItem item = find_item(job, thread);
    if (which == typed_scatter) return scatter_item(job, places, item, epoch);
    if (which == typed_wall) write_wall_ghosts(job, places, item);
    if (which == typed_ghosts) gather_own_ghosts(job, places, item);
  }
  return 0;
}

/// Where in a packet's words the job of this thread is. It makes `thread` count from that job's
/// first.
STRIDEFILL_FUNCTION uint32_t find_typed_job(const int which, const TypedPacket* packet,
                                            uint32_t* thread) {
  // Only faces come several at a time. At a constant place, a job is read at no cost.
  if ((which != typed_wall && which != typed_ghosts) || *thread < packet->ends[0]) return 0;
  const bool is_second = *thread < packet->ends[1];
  *thread -= is_second ? packet->ends[0] : packet->ends[1];
  return is_second ? packet->places[1] : packet->places[2];
}

STRIDEFILL_END_NAMESPACE
#endif
#endif
