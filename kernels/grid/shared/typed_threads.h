/// \file
/// What one thread of each typed kernel does. For C++ and OpenCL C, each of which brings its own
/// access to memory: a `Place`, `load_number`, `store_number` and `combine_atomically`.
#ifndef STRIDEFILL_GRID_TYPED_THREADS_H
#define STRIDEFILL_GRID_TYPED_THREADS_H
#if !defined(__OPENCL_VERSION__) || defined(TYPED)

#ifndef __OPENCL_VERSION__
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

/// In a tile, a thread's items are one column's. With a `row_shift` of 4, a warp's first items are
/// 16 by 2: whole sectors of the destination, while its next items use up the source's.
STRIDEFILL_FUNCTION OwnItems find_own_items(STRIDEFILL_IN_JOB TypedJob* job, uint32_t thread) {
  const int row_shift = job->row_shift;
  const uint32_t number = row_shift == 0 ? thread : thread >> typed_tile_threads_shift;
  const TypedItem item = find_item(job, number);
  OwnItems own = {item.at, item.at, 0};
  if (number >= job->items) return own;
  if (row_shift == 0) {
    const GridAxis part = axes_of(job)[job->axis_of[0]];
    own.step = times(part.stride, part.threads.value);
    own.count = items_before((uint32_t)job->limit, item.position[0], part.threads.value);
    return own;
  }
  const int column_shift = typed_tile_shift - row_shift;
  const uint32_t warp = thread >> typed_tile_shift & 3;
  const uint32_t lane = thread & 31;
  const uint32_t x = (lane & ((1U << row_shift) - 1)) | (warp << row_shift & 31);
  const uint32_t y = (lane >> row_shift) + (warp >> column_shift << column_shift) * typed_items;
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

STRIDEFILL_FUNCTION void combine_items(STRIDEFILL_IN_JOB TypedJob* job, Places places,
                                       uint32_t thread) {
  const OwnItems items = find_own_items(job, thread);
  const int count = items.count;
  if (count == 0) return;
  const Numbers numbers = job->numbers;
  const bool is_aligned = job->is_aligned != 0;
  const bool combines = numbers.combine != combine_replace;
  const Place dst = places.dst + items.first.dst;
  uint64_t bits[typed_items] = {0};
  uint64_t own[typed_items] = {0};
  load_items(places.src + items.first.src, items.step.src, count, size_shift_of(numbers.src),
             is_aligned, bits);
  if (combines) load_items(dst, items.step.dst, count, size_shift_of(numbers.dst), true, own);
  if (job->negated_channels != 0) {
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

STRIDEFILL_FUNCTION void write_wall_ghost(STRIDEFILL_IN_JOB TypedJob* job, Places places,
                                          TypedItem item) {
  STRIDEFILL_IN_JOB FoldedAxis* axis = folded_axes_of(job);
  STRIDEFILL_IN_JOB WallRule* walls = (STRIDEFILL_IN_JOB WallRule*)(axis + 1);
  const int number = job->numbers.dst;
  const int shift = size_shift_of(number);
  const bool is_aligned = job->is_aligned != 0;
  const int64_t channel = item.at.selector;
  const int64_t index = index_along(job, 0, &item);
  const int side = index >= 0 ? 1 : 0;
  const SideRule rule = axis->rules.sides[side];
  const WallRule wall = walls[side];
  uint64_t x = 0;
  uint64_t distance = 0;
  if (wall.formula != formula_value) {
    const Folded cell = fold_index(index, axis->rules.interior, rule.rule, rule.shares_end);
    const int64_t to_cell = (cell.index - index) * axes_of(job)[job->axis_of[0]].stride.dst;
    x = read_number(places.dst + (item.at.dst + to_cell), shift, is_aligned);
    if (cell.is_odd != 0) x ^= sign_in(axis->rules.negated_channels[side], channel, number);
    if (wall.formula == formula_neumann)
      distance = distance_between(index, cell.index, wall.cell_size, number);
  }
  uint64_t v = 0;
  if (wall.has_array != 0) {
    v = read_number(places.src + item.at.src, shift, is_aligned) ^
        sign_in(wall.negates_array, 0, number);
  } else if (wall.formula != formula_copy) {
    // The constants are read as whole words, each of which has one double or two singles.
    const int byte = rule.constant_offset + (rule.per_channel != 0 ? (int)channel << shift : 0);
    v = ((STRIDEFILL_IN_JOB uint64_t*)(walls + 2))[byte >> 3];
    if (shift == 2) v = (uint32_t)(v >> (byte & 4) * 8);
  }
  uint64_t bits = ghost_of(x, v, distance, wall.formula, number);
  if ((wall.outward_channels >> channel & 1) != 0) bits = kept_outward(bits, side == 1, number);
  write_number(places.dst + item.at.dst, bits, shift, is_aligned);
}

/// Goes through the indices of one axis that fold onto an owner's index, in ascending order. That
/// index itself is one of them.
typedef struct Images {
  int64_t next;    ///< The first index that is still to be tried. 0 stands for the owner's own.
  int64_t offset;  ///< From the owner to the current index, in bytes.
  uint64_t negated_channels;
  int is_ghost;
} Images;

/// Whether ghosts of the `k`th axis may fold onto this index.
STRIDEFILL_FUNCTION bool is_near_an_end(STRIDEFILL_IN_JOB TypedJob* job, const int k,
                                        int64_t owner) {
  if (k >= job->folded_count) return false;
  STRIDEFILL_IN_JOB FoldedAxis* axis = folded_axes_of(job) + k;
  const int64_t reach = axis->ghosts[0] > axis->ghosts[1] ? axis->ghosts[0] : axis->ghosts[1];
  return owner <= reach || owner >= axis->rules.interior - 1 - reach;
}

STRIDEFILL_FUNCTION Images before_images(STRIDEFILL_IN_JOB TypedJob* job, const int k,
                                         bool is_near) {
  const Images images = {is_near ? -folded_axes_of(job)[k].ghosts[0] : 0, 0, 0, 0};
  return images;
}

/// Moves to the next one. Returns false after the last.
STRIDEFILL_FUNCTION bool next_image(STRIDEFILL_IN_JOB TypedJob* job, const int k, int64_t owner,
                                    bool is_near, Images* images) {
  if (!is_near) {
    ++images->next;
    return images->next == 1;
  }
  STRIDEFILL_IN_JOB FoldedAxis* axis = folded_axes_of(job) + k;
  const int64_t end = axis->rules.interior + axis->ghosts[1];
  STRIDEFILL_NO_UNROLL
  while (images->next < end) {
    if (images->next == 0) {
      const Images itself = {axis->rules.interior, 0, 0, 0};
      *images = itself;
      return true;
    }
    const Stretch stretch = stretch_from(axis->rules, images->next, images->next < 0 ? 0 : end);
    const int64_t place = (owner - stretch.owner) * stretch.step;
    images->next += stretch.count;
    if (place < 0 || place >= stretch.count) continue;
    images->offset = (stretch.first + place - owner) * axes_of(job)[job->axis_of[k]].stride.dst;
    images->negated_channels = stretch.negated_channels;
    images->is_ghost = 1;
    return true;
  }
  return false;
}

STRIDEFILL_FUNCTION void gather_own_ghosts(STRIDEFILL_IN_JOB TypedJob* job, Places places,
                                           TypedItem item) {
  int64_t owner[most_folded_axes] = {0, 0, 0};
  STRIDEFILL_UP_TO(k, job->folded_count, most_folded_axes) owner[k] = index_along(job, k, &item);
  const bool is_near[most_folded_axes] = {is_near_an_end(job, 0, owner[0]),
                                          is_near_an_end(job, 1, owner[1]),
                                          is_near_an_end(job, 2, owner[2])};
  const Numbers numbers = job->numbers;
  const int shift = size_shift_of(numbers.dst);
  const int most_ghost_axes = job->has_corners != 0 ? most_folded_axes : 1;
  const Place place = places.dst + item.at.dst;
  uint64_t bits = load_number(place, shift);
  bool has_changed = false;
  for (Images a = before_images(job, 0, is_near[0]);
       next_image(job, 0, owner[0], is_near[0], &a);) {
    for (Images b = before_images(job, 1, is_near[1]);
         next_image(job, 1, owner[1], is_near[1], &b);) {
      for (Images c = before_images(job, 2, is_near[2]);
           next_image(job, 2, owner[2], is_near[2], &c);) {
        const int ghost_axes = a.is_ghost + b.is_ghost + c.is_ghost;
        if (ghost_axes == 0 || ghost_axes > most_ghost_axes) continue;
        const uint64_t negated = a.negated_channels ^ b.negated_channels ^ c.negated_channels;
        const uint64_t ghost = load_number(place + (a.offset + b.offset + c.offset), shift);
        bits = combined(bits, ghost ^ sign_in(negated, item.at.selector, numbers.dst), numbers.dst,
                        numbers.combine);
        has_changed = true;
      }
    }
  }
  if (has_changed) store_number(place, bits, shift);
}

/// Runs one thread of a `TypedKernel`. Returns the report of an index out of range, or 0.
STRIDEFILL_FUNCTION uint64_t run_typed(const int which, STRIDEFILL_IN_JOB TypedJob* job,
                                       Places places, uint32_t thread, uint32_t epoch) {
  if (which == typed_combine) {
    combine_items(job, places, thread);
  } else if (thread < job->items) {
    const TypedItem item = find_item(job, thread);
    if (which == typed_scatter) return scatter_item(job, places, item, epoch);
    if (which == typed_wall) write_wall_ghost(job, places, item);
    if (which == typed_ghosts) gather_own_ghosts(job, places, item);
  }
  return 0;
}

/// Where in a packet's words the job of this thread is. It makes `thread` count from that job's
/// first.
STRIDEFILL_FUNCTION uint32_t find_typed_job(const int which, const TypedPacket* packet,
                                            uint32_t* thread) {
  // Only faces come several at a time. At a constant place, a job is read at no cost.
  if (which < typed_wall || *thread < packet->ends[0]) return 0;
  const bool is_second = *thread < packet->ends[1];
  *thread -= is_second ? packet->ends[0] : packet->ends[1];
  return is_second ? packet->places[1] : packet->places[2];
}

STRIDEFILL_END_NAMESPACE
#endif
#endif
