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
  if (offset > 0 && end > width) {
    store(width, dst, &word);
    return;
  }
  if (!ON_CPU && job->prefetches) {
    const int low = (int)((size_t)dst & (SECTOR - 1));
    if (offset <= 0 && offset > -width && low != offset) prefetch_sector(dst - offset);
    if (end > 0 && end <= width && low + end != SECTOR) prefetch_sector(dst + end - 1);
  }
  if (width >= RAGGED_WIDTH && (offset < 0 || end < width)) {
    store_part(width, dst, &word, -offset, end);
  } else {
    store(width, dst, &word);
  }
}

// For words that tile their runs exactly, each work-item keeping to one place in them.
INLINE void fill_column(const int width, const Job* job, const Word value, Cursor cursor) {
  const uint offset = cursor.column * width;
  const uint start_bits = job->prefetches && offset == 0 ? SECTOR - 1 : 0;
  const uint end_bits = job->prefetches && offset + width == job->length ? SECTOR - 1 : 0;
#pragma unroll 1
  for (; cursor.count > 0; advance(job, &cursor)) {
    const uint low = (uint)(size_t)cursor.dst;
    if (!ON_CPU && ((low & start_bits) | ((low + width) & end_bits))) prefetch_sector(cursor.dst);
    store(width, cursor.dst, &value);
  }
}

// For words that tile their runs exactly, and a value that stays in phase.
INLINE void masked_words(const bool copies, const int width, const Job* job, const Word value,
                         Cursor cursor) {
#pragma unroll 1
  for (; cursor.count > 0; cursor.count -= WORDS_DEEP, move(&cursor, job->walk, WORDS_DEEP)) {
    const uint present = (1U << min(cursor.count, WORDS_DEEP)) - 1;
    write_selected(copies, width, job, job->selector_size, present, cursor, job->walk, value);
  }
}

// OpenCL 1.2 has 32-bit atomics only. They serve a 64-bit count too, with a carry.
INLINE void count_skipped(const int width, const Job* job, Cursor cursor) {
  global uint* count = (global uint*)cursor.dst;
  uint skipped = 0;
  for (; cursor.count > 0; advance(job, &cursor)) {
    skipped +=
        load_unsigned(job->selector_size, cursor.selectors + cursor.selector) >= job->index_limit;
  }
  if (skipped == 0) return;
  const uint before = atomic_add(count, skipped);
  if (width == 8 && before + skipped < before) atomic_inc(count + 1);
}

INLINE void write_words(const int action, const int width, const Job* job, TABLE uint* pattern,
                        Cursor cursor) {
  const uint phase = phase_at(job, offset_of(width, job, cursor.dst, cursor.column));
  const Word value = pattern_word(width, pattern, phase);
  if (action == FILL && job->lead_mask == 0 && job->column_step == 0) {
    fill_column(width, job, value, cursor);
    return;
  }
  if (action == MASKED_COPY) {
    masked_words(true, width, job, zero_word(), cursor);
    return;
  }
  if (action == MASKED_FILL && job->lead_mask == 0 && !job->phase_moves) {
    masked_words(false, width, job, value, cursor);
    return;
  }
  const int diagonal_start = action == IDENTITY ? job->pattern_words : 0;
  const Word diagonal = pattern_word(width, pattern + diagonal_start, phase);
#pragma unroll 1
  for (; cursor.count > 0; advance(job, &cursor)) {
    global uchar* dst = cursor.dst;
    if (action == MASKED_FILL || action == INDEXED) {
      const ulong selector = load_unsigned(job->selector_size, cursor.selectors + cursor.selector);
      if (action == INDEXED ? selector >= job->index_limit
                            : (selector != 0) == (job->inverted != 0))
        continue;
      if (action == INDEXED) dst += (long)selector * job->index_stride;
    }
    if (action == IDENTITY && !is_written(job, cursor.selector)) continue;
    // One store serves both of an identity's values, so that a warp writes whole sectors.
    const bool on_diagonal = action == IDENTITY && cursor.selector == 0;
    const Word word = choose_word(on_diagonal, diagonal, value);
    write_value(width, job, pattern + (on_diagonal ? diagonal_start : 0), word, dst, cursor.column);
  }
}
