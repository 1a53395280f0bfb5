// The kernel for any layout: each item is one word of a run.

// Where in its run the item starts. Wide items start from an aligned address before the run.
INLINE int offset_of(const int width, const Job* job, global uchar* dst, uint column) {
  const uint along = column * width;
  return (int)(along - (width >= RAGGED_WIDTH ? ((uint)(size_t)dst - along) & job->lead_mask : 0));
}

// Stores the bytes of an aligned word from `begin` to `end`, which may lie outside it.
INLINE void store_part(const int width, global uchar* to, const Word* word, int begin, int end) {
#if ON_CPU
  const Word copy = *word;
  end = min(end, width);
  for (int i = max(begin, 0); i < end;) {
    if (i % 4 == 0 && i + 4 <= end) {
      *(global uint*)(to + i) = copy.parts[i / 4];
      i += 4;
    } else {
      to[i] = (uchar)(copy.parts[i / 4] >> i % 4 * 8);
      ++i;
    }
  }
#else
#pragma unroll
  for (int i = 0; i < 4 * PARTS; i += 4) {
    if (begin <= i && i + 4 <= end) {
      *(global uint*)(to + i) = word->parts[i / 4];
    } else if (begin < i + 4 && i < end) {
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        if (begin <= i + k && i + k < end) to[i + k] = (uchar)(word->parts[i / 4] >> 8 * k);
      }
    }
  }
#endif
}

// `word` is the pattern at the work-item's first item.
INLINE void write_value(const int width, const Job* job, TABLE uint* pattern, Word word,
                        global uchar* dst, uint column) {
  const int offset = offset_of(width, job, dst, column);
  if (job->phase_moves) word = pattern_word(width, pattern, phase_at(job, offset));
  dst += offset - (int)(column * width);
  const int end = (int)job->length - offset;
  if (width >= RAGGED_WIDTH && (offset < 0 || end < width)) {
    store_part(width, dst, &word, -offset, end);
  } else {
    store(width, dst, &word);
  }
}

INLINE ulong load_unsigned(const int size, global const uchar* from) {
  if (size == 1) return *from;
  if (size == 4) return *(global const uint*)from;
  return size == 8 ? *(global const ulong*)from : *(global const ushort*)from;
}

// Items whose loads are in flight together, against the registers that they take.
#define WORDS_DEEP (ON_CPU ? 1 : 8)

// Bit k says whether the mask is non-zero at the kth of the next items.
INLINE uint nonzero_items(const int size, const Job* job, const Cursor* cursor) {
  ulong masks[WORDS_DEEP];
#pragma unroll
  for (int k = 0; k < WORDS_DEEP; ++k) {
    global const uchar* mask = cursor->selectors + (cursor->selector + k * job->walk.selector);
    masks[k] = k < cursor->count ? load_unsigned(size, mask) : 0;
  }
  uint bits = 0;
#pragma unroll
  for (int k = 0; k < WORDS_DEEP; ++k) bits |= masks[k] != 0 ? 1U << k : 0;
  return bits;
}

INLINE void masked_words(const bool copies, const int width, const Job* job, TABLE uint* pattern,
                         const Word value, Cursor cursor) {
  while (cursor.count > 0) {
    const uint present = (1U << min(cursor.count, WORDS_DEEP)) - 1;
    const uint nonzero = job->selector_size == 1   ? nonzero_items(1, job, &cursor)
                         : job->selector_size == 4 ? nonzero_items(4, job, &cursor)
                         : job->selector_size == 8 ? nonzero_items(8, job, &cursor)
                                                   : nonzero_items(2, job, &cursor);
    const uint selected = job->inverted ? nonzero ^ present : nonzero;
    const uint written = job->zero_unselected ? present : selected;
    Word sources[WORDS_DEEP];
#pragma unroll
    for (int k = 0; k < WORDS_DEEP; ++k) {
      sources[k] = zero_word();
      if (copies && (selected >> k & 1)) sources[k] = load(width, cursor.src + k * job->walk.src);
    }
#pragma unroll
    for (int k = 0; k < WORDS_DEEP; ++k, advance(job, &cursor)) {
      if (!(written >> k & 1)) continue;
      if (copies) {
        store(width, cursor.dst, &sources[k]);
      } else {
        write_value(width, job, pattern, value, cursor.dst, cursor.column);
      }
    }
  }
}

// OpenCL 1.2 has 32-bit atomics only. They serve a 64-bit count too, with a carry.
INLINE void count_skipped(const int width, const Job* job, Cursor cursor) {
  global uint* count = (global uint*)cursor.dst;
  uint skipped = 0;
  for (; cursor.count > 0; advance(job, &cursor)) {
    skipped += load_unsigned(job->selector_size, cursor.selectors + cursor.selector) >= job->index_limit;
  }
  if (skipped == 0) return;
  const uint before = atomic_add(count, skipped);
  if (width == 8 && before + skipped < before) atomic_inc(count + 1);
}

INLINE void write_words(const int action, const int width, const Job* job, TABLE uint* pattern,
                        Cursor cursor) {
  const uint phase = phase_at(job, offset_of(width, job, cursor.dst, cursor.column));
  const Word value = pattern_word(width, pattern, phase);
  if (action == MASKED_FILL || action == MASKED_COPY) {
    masked_words(action == MASKED_COPY, width, job, pattern, value, cursor);
    return;
  }
  const int diagonal_start = action == IDENTITY ? job->pattern_words : 0;
  const Word diagonal = pattern_word(width, pattern + diagonal_start, phase);
#pragma unroll 1
  for (; cursor.count > 0; advance(job, &cursor)) {
    global uchar* dst = cursor.dst;
    if (action == INDEXED) {
      const ulong index = load_unsigned(job->selector_size, cursor.selectors + cursor.selector);
      if (index >= job->index_limit) continue;
      dst += (long)index * job->index_stride;
    }
    if (action == IDENTITY && !is_written(job, cursor.selector)) continue;
    // One store serves both of an identity's values, so that a warp writes whole sectors.
    const bool on_diagonal = action == IDENTITY && cursor.selector == 0;
    Word word = value;
#pragma unroll
    for (int i = 0; i < PARTS; ++i) word.parts[i] = on_diagonal ? diagonal.parts[i] : value.parts[i];
    write_value(width, job, pattern + (on_diagonal ? diagonal_start : 0), word, dst, cursor.column);
  }
}
