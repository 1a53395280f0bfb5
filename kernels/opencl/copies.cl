// Copies a source between any layouts: each item is one word of a run. Masked and indexed fills
// wait for loads as copies do, and so share the first two loops.
//
// A loop that returns a `bool` tells whether all its indices were in range.

INLINE bool is_selected(const Job* job, Buffers buffers, Offsets at) {
  return (load_unsigned(job->selector_size, buffers.selector + at.selector) != 0) !=
         (job->inverted != 0);
}

// The word that a work-item fills with, or the sign bits that it flips, if the phase does not move.
INLINE Word fixed_word(const bool copies, const int width, const Job* job, IN_JOB uint* pattern,
                       Cursor cursor) {
  if (copies && !job->negates) return zero_word();
  return pattern_word(width, pattern, phase_at(job, cursor.column * width));
}

// The usual case of `masked_words`, over plain pointers. PoCL would keep a cursor's three offsets
// in one vector register, and take them out again for each load and store.
INLINE void masked_words_on_cpu(const bool copies, const int width, const Job* job, Buffers buffers,
                                const Cursor cursor, const Word value) {
  global uchar* dst = buffers.dst + cursor.at.dst;
  global const uchar* mask = buffers.selector + cursor.at.selector;
  global const uchar* src = buffers.src + cursor.at.src;
  const bool inverted = job->inverted != 0;
#pragma unroll 1
  for (int left = cursor.count; left > 0; --left) {
    if ((*mask != 0) != inverted) {
      const Word word = copies ? flipped(load(width, src), value) : value;
      store(width, dst, &word);
    }
    dst += job->walk.dst;
    mask += job->walk.selector;
    src += job->walk.src;
  }
}

// For words under a mask that tile their runs exactly, and a pattern that stays in phase.
INLINE void masked_words(const bool copies, const int width, const Job* job, IN_JOB uint* pattern,
                         Buffers buffers, Cursor cursor) {
  const Word value = fixed_word(copies, width, job, pattern, cursor);
  if (ON_CPU && job->selector_size == 1 && !job->zero_unselected) {
    masked_words_on_cpu(copies, width, job, buffers, cursor, value);
    return;
  }
#pragma unroll 1
  for (; cursor.count > 0; walk_on(job, &cursor, WORDS_DEEP)) {
    const uint present = (1U << min(cursor.count, WORDS_DEEP)) - 1;
    write_selected(copies, width, job, job->selector_size, present, buffers, cursor.at, job->walk,
                   value);
  }
}

// The same with no mask. A few indices are loaded together, and then their words.
INLINE bool words_in_flight(const bool copies, const int where, const int width, const Job* job,
                            IN_JOB uint* pattern, Buffers buffers, Cursor cursor) {
  const int depth = !ON_CPU && (width >= 8 || where != where_strides) ? WORDS_DEEP / 2 : WORDS_DEEP;
  const Word value = fixed_word(copies, width, job, pattern, cursor);
  bool in_range = true;
#pragma unroll 1
  for (; cursor.count > 0; walk_on(job, &cursor, depth)) {
    Offsets at[WORDS_DEEP];
    bool present[WORDS_DEEP];
    Word words[WORDS_DEEP];
    UP_TO(k, depth, WORDS_DEEP) {
      at[k] = moved(cursor.at, job->walk, k);
      present[k] = k < cursor.count && apply_index(where, job, buffers, &at[k]);
      if (where != where_strides) in_range &= present[k] | (k >= cursor.count);
    }
    UP_TO(k, depth, WORDS_DEEP) {
      words[k] = zero_word();
      if (copies && present[k]) words[k] = load(width, buffers.src + at[k].src);
    }
    if (!ON_CPU && job->prefetch_mask != 0) {
      UP_TO(k, depth, WORDS_DEEP) {
        global uchar* dst = buffers.dst + at[k].dst;
        const uint column = cursor.column + k * job->column_step;
        if (present[k] && ends_within_sector(job, width, low_bits(dst), column))
          prefetch_sector(dst);
      }
    }
    UP_TO(k, depth, WORDS_DEEP) {
      const Word word = flipped(words[k], value);
      if (present[k]) store(width, buffers.dst + at[k].dst, &word);
    }
  }
  return in_range;
}

// The 16 bytes that start `shift` bytes into `low`, and go on into `high`.
INLINE Word shifted(const Word low, const Word high, int shift) {
  uint parts[8];
#pragma unroll
  for (int i = 0; i < 8; ++i) parts[i] = i < 4 ? low.parts[i % 4] : high.parts[i % 4];
    // Registers cannot be indexed, so whole parts are dropped by two choices.
#pragma unroll
  for (int i = 0; i < 6; ++i) parts[i] = shift & 8 ? parts[i + 2] : parts[i];
#pragma unroll
  for (int i = 0; i < 5; ++i) parts[i] = shift & 4 ? parts[i + 1] : parts[i];
  Word word = zero_word();
#pragma unroll
  for (int i = 0; i < 4; ++i) word.parts[i] = four_bytes_from(parts[i], parts[i + 1], shift);
  return word;
}

// Writes one aligned word of a run whose source is out of step with it. The word comes from the two
// aligned words of the source that hold it, unless those would reach outside the run.
INLINE void copy_shifted_word(const Job* job, IN_JOB uint* pattern, global uchar* dst,
                              global const uchar* src, uint column) {
  const int offset = offset_in_run(job, 16, low_bits(dst), column);
  const int lead = (int)(column * 16) - offset;
  const int end = (int)job->length - offset;
  src -= lead;
  const int shift = low_bits(src) & 15;
  Word signs = zero_word();
  if (job->negates) signs = pattern_word(16, pattern, phase_at(job, offset));
  if (offset >= shift && end + shift >= 32) {
    const Word high = load(16, src - shift + (shift > 0 ? 16 : 0));
    const Word word = flipped(shifted(load(16, src - shift), high, shift), signs);
    store(16, dst - lead, &word);
    return;
  }
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i >= -offset && i < end) signs.parts[i / 4] ^= (uint)src[i] << i % 4 * 8;
  }
  store_part(16, dst - lead, &signs, -offset, end);
}

// For any words, one at a time.
INLINE bool copy_each_word(const int which, const int where, const int width, const Job* job,
                           IN_JOB uint* pattern, Buffers buffers, Cursor cursor) {
  bool in_range = true;
#pragma unroll 1
  for (; cursor.count > 0; walk_on(job, &cursor, 1)) {
    Offsets at = cursor.at;
    if (!apply_index(where, job, buffers, &at)) {
      in_range = false;
      continue;
    }
    global uchar* dst = buffers.dst + at.dst;
    if (which == which_masked && !is_selected(job, buffers, at)) {
      const Word zero = zero_word();
      if (job->zero_unselected) store(width, dst, &zero);
    } else if (which == which_all && width == ragged_width && job->lead_mask != 0) {
      copy_shifted_word(job, pattern, dst, buffers.src + at.src, cursor.column);
    } else {
      const Word word =
          flipped(load(width, buffers.src + at.src), fixed_word(true, width, job, pattern, cursor));
      store(width, dst, &word);
    }
  }
  return in_range;
}

INLINE bool copy_words(const int which, const int where, const int width, const Job* job,
                       IN_JOB uint* pattern, Buffers buffers, Cursor cursor) {
  if (job->lead_mask != 0 || job->phase_moves) {
    return copy_each_word(which, where, width, job, pattern, buffers, cursor);
  }
  if (which != which_masked)
    return words_in_flight(true, where, width, job, pattern, buffers, cursor);
  masked_words(true, width, job, pattern, buffers, cursor);
  return true;
}
