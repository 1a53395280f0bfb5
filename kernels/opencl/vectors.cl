// The kernel for long contiguous rows under a mask, or of an identity. A warp takes a strip of
// neighbouring vectors. It stores them whole where it can, and otherwise deals the strip's elements
// to its work-items in turn, so that each sector is still written once.

#define ALL_LANES ((1U << lanes) - 1)
#define STRIP (WARP * lanes)

typedef struct {
  int thread;  // Within its warp.
  Offsets at;  // The strip's first element, which may lie up to a sector before the row.
  int begin;   // Elements from there to the start of the row.
  int end;     // Likewise to its end, or to the end of this warp's strips.
} Strips;

// `step` is from one element of a row to the next.
INLINE Strips first_strip(const int lanes, const Job* job, Buffers buffers, Cursor cursor,
                          const Offsets step) {
  const int size = (int)step.dst;
  const int thread = cursor.column % WARP;
  const uint lead =
      (low_bits(buffers.dst + cursor.at.dst) - cursor.column * size * lanes) & job->lead_mask;
  const int back = thread * lanes + (int)lead / size;
  const int first = (int)cursor.column * lanes - back;
  const Strips strips = {thread, moved(cursor.at, step, -back), -first,
                         min((int)job->length - first, cursor.count * STRIP)};
  return strips;
}

INLINE void advance_strips(Strips* strips, const Offsets step, int elements) {
  strips->at = moved(strips->at, step, elements);
  strips->begin -= elements;
  strips->end -= elements;
}

// Whether the kth strip from here lies within the row.
INLINE bool is_whole(const int lanes, const Strips* strips, int k) {
  return (k > 0 || strips->begin <= 0) && (k + 1) * STRIP <= strips->end;
}

// Bit `turn` says whether this work-item's element of that turn lies within the row.
INLINE uint turns_in_row(const Strips* strips) {
  const int before = max(strips->begin - strips->thread + WARP - 1, 0) / WARP;
  const int turns = (strips->end - strips->thread + WARP - 1) / WARP;
  return (turns < 32 ? (1U << turns) - 1 : ~0U) & ~0U << before;
}

// The mask's elements for one vector.
typedef struct {
  uint parts[8];
} Mask;

INLINE Mask load_mask(const int bytes, global const uchar* from) {
  const Word low = load(min(bytes, 16), from);
  const Word high = bytes > 16 ? load(16, from + 16) : zero_word();
  Mask mask;
#pragma unroll
  for (int i = 0; i < 8; ++i) mask.parts[i] = i < 4 ? low.parts[i % 4] : high.parts[i % 4];
  return mask;
}

INLINE void keep_lanes(const int size, const int lanes, Word* vector, uint kept) {
#pragma unroll
  for (int byte = 0; byte < 4 * PARTS; ++byte) {
    if (byte < size * lanes && !(kept >> byte / size & 1)) {
      vector->parts[byte / 4] &= ~(0xFFU << byte % 4 * 8);
    }
  }
}

INLINE void store_lane(const int size, global uchar* dst, const Word* vector, int lane, int from) {
  Word word = zero_word();
  word.parts[0] = vector->parts[from * size / 4 % PARTS] >> from * size % 4 * 8;
  word.parts[1] = vector->parts[(2 * from + 1) % PARTS];
  store(size, dst + lane * size, &word);
}

// `uniform` says that every lane holds the same element.
INLINE void store_lanes(const int size, const int lanes, const bool uniform, global uchar* dst,
                        const Word* vector, uint bits) {
  if (bits == 0) return;
  if (bits == ALL_LANES) {
    store(size * lanes, dst, vector);
  } else if (ON_CPU || (uniform && lanes > 4)) {
    // A CPU mispredicts this loop once, but a test of each lane half the time. On a GPU mixed
    // vectors are few here, and mostly have few lanes selected.
    const Word copy = *vector;
    for (; bits != 0; bits &= bits - 1) {
      const int lane = 31 - clz(bits & -bits);
      store_lane(size, dst, &copy, lane, uniform ? 0 : lane);
    }
  } else {
#pragma unroll
    for (int lane = 0; lane < 16; ++lane) {
      if (lane < lanes && (bits >> lane & 1)) store_lane(size, dst, vector, lane, lane);
    }
  }
}

// Strips whose loads are in flight together, against the registers that they take.
#define MOST_STRIPS_DEEP (ON_CPU ? 1 : 4)
#define STRIPS_DEEP (ON_CPU ? 1 : lanes == 16 || lanes * mask_bytes > 16 ? 2 : 4)
#define EACH_STRIP(k) UP_TO(k, STRIPS_DEEP, MOST_STRIPS_DEEP)

// The three pointers, so many steps on.
INLINE Buffers moved_pointers(Buffers at, const Offsets step, int steps) {
  const Buffers result = {at.dst + step.dst * steps, at.selector + step.selector * steps,
                          at.src + step.src * steps};
  return result;
}

// Writes those of the next strips that suit vectors. Returns a bit for each turn of the others.
// `first` points at the first strip's first element.
INLINE uint write_strips(const bool copies, const int size, const int lanes, const int mask_bytes,
                         const Job* job, Buffers first, const Strips* strips, const Word value) {
  const Offsets step = {size, mask_bytes, size};
  const Buffers own = moved_pointers(first, step, strips->thread * lanes);
  global uchar* dst = own.dst;
  Mask masks[MOST_STRIPS_DEEP];
  EACH_STRIP(k) {
    masks[k] = (Mask){{0}};
    if (is_whole(lanes, strips, k))
      masks[k] = load_mask(lanes * mask_bytes, own.selector + k * STRIP * mask_bytes);
  }
  const bool zeroes = copies && job->zero_unselected;
  uint turns = 0;
  uint bits[MOST_STRIPS_DEEP];
  Word vectors[MOST_STRIPS_DEEP];
  EACH_STRIP(k) {
    bits[k] = nonzero_lanes(masks[k].parts, lanes, mask_bytes) ^ (job->inverted ? ALL_LANES : 0);
    if (!is_whole(lanes, strips, k) ||
        (!zeroes && holds_for_many(bits[k] != 0 && bits[k] != ALL_LANES))) {
      // A turn of small elements writes a lone sector or two, which the cache is slow to fill.
      if (size <= 2 && is_whole(lanes, strips, k)) prefetch_sector(dst + k * STRIP * size);
      turns |= ALL_LANES << k * lanes;
      bits[k] = 0;
    }
    vectors[k] = value;
    if (copies && bits[k] != 0) vectors[k] = load(size * lanes, own.src + k * STRIP * size);
  }
  EACH_STRIP(k) {
    if (zeroes && is_whole(lanes, strips, k)) {
      keep_lanes(size, lanes, &vectors[k], bits[k]);
      bits[k] = ALL_LANES;
    }
    store_lanes(size, lanes, !copies, dst + k * STRIP * size, &vectors[k], bits[k]);
  }
  return turns;
}

INLINE void masked_vectors(const bool copies, const int size, const int lanes, const int mask_bytes,
                           const Job* job, const Word value, Buffers buffers, Cursor cursor) {
  const Offsets step = {size, mask_bytes, size};
  const Offsets turn = {WARP * size, WARP * mask_bytes, WARP * size};
  Strips strips = first_strip(lanes, job, buffers, cursor, step);
  // Pointers take fewer registers than a buffer and an offset each, so more warps can wait for
  // a sparse mask at once.
  Buffers first = moved_pointers(buffers, strips.at, 1);
  const Offsets none = {0, 0, 0};
#pragma unroll 1
  for (; strips.end > 0; advance_strips(&strips, step, STRIPS_DEEP * STRIP)) {
    uint turns = write_strips(copies, size, lanes, mask_bytes, job, first, &strips, value);
    if (turns != 0) {
      Buffers own = moved_pointers(first, step, strips.thread);
#pragma unroll 1
      for (turns &= turns_in_row(&strips); turns != 0; turns >>= WORDS_DEEP) {
        write_selected(copies, size, job, mask_bytes, turns, own, none, turn, value);
        own = moved_pointers(own, turn, WORDS_DEEP);
      }
    }
    first = moved_pointers(first, step, STRIPS_DEEP * STRIP);
  }
}

INLINE void identity_vectors(const int size, const int lanes, const Job* job, const Word value,
                             const Word diagonal, Buffers buffers, Cursor cursor) {
  const Offsets step = {size, job->diagonal_step, 0};
  Strips strips = first_strip(lanes, job, buffers, cursor, step);
#pragma unroll 1
  for (; strips.end > 0; advance_strips(&strips, step, STRIP)) {
    const long to_diagonal = -strips.at.selector * step.selector;
    if (is_whole(lanes, &strips, 0) && (to_diagonal < 0 || to_diagonal >= STRIP)) {
      if (!is_written(job, strips.at.selector)) continue;
      store(size * lanes, buffers.dst + strips.at.dst + strips.thread * size * lanes, &value);
      continue;
    }
#pragma unroll 1
    for (int i = strips.thread; i < min(strips.end, STRIP); i += WARP) {
      const long distance = strips.at.selector + i * step.selector;
      if (i < strips.begin || !is_written(job, distance)) continue;
      const Word word = choose_word(distance == 0, diagonal, value);
      store(size, buffers.dst + strips.at.dst + i * size, &word);
    }
  }
}

INLINE void write_vectors(const int which, const int what, const int width, const int lanes,
                          const int mask_bytes, const Job* job, IN_JOB uint* pattern,
                          Buffers buffers, Cursor cursor) {
  const int size = width / lanes;
  const Word value = what == what_source ? zero_word() : pattern_word(width, pattern, 0);
  if (which == which_matrix) {
    identity_vectors(size, lanes, job, value, pattern_word(size, pattern + job->pattern_parts, 0),
                     buffers, cursor);
  } else if (what == what_source) {
    masked_vectors(true, size, lanes, mask_bytes, job, value, buffers, cursor);
  } else {
    masked_vectors(false, size, lanes, mask_bytes, job, value, buffers, cursor);
  }
}
