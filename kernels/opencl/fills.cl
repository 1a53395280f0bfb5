// Writes a pattern into any layout: each item is one word of a run.

// `word` is the pattern at the work-item's first item.
INLINE void write_value(const int width, const Job* job, IN_JOB uint* pattern, Word word,
                        global uchar* dst, uint column) {
  const int offset = offset_in_run(job, width, low_bits(dst), column);
  if (job->phase_moves) word = pattern_word(width, pattern, phase_at(job, offset));
  dst += offset - (int)(column * width);
  const int end = (int)job->length - offset;
  if (offset > 0 && end > width) {
    store(width, dst, &word);
    return;
  }
  if (!ON_CPU && job->prefetch_mask != 0) {
    const bool has_start = offset <= 0 && offset > -width;
    const bool has_end = end > 0 && end <= width;
    if (has_start && (low_bits(dst - offset) & job->prefetch_mask)) prefetch_sector(dst - offset);
    if (has_end && (low_bits(dst + end) & job->prefetch_mask)) prefetch_sector(dst + end - 1);
  }
  if (width >= ragged_width && (offset < 0 || end < width)) {
    store_part(width, dst, &word, -offset, end);
  } else {
    store(width, dst, &word);
  }
}

// For words that tile their runs exactly, each work-item keeping to one place in them. On a CPU,
// which has no ends to prefetch, it may also move along them.
INLINE void fill_column(const int width, const Job* job, IN_JOB uint* pattern, Buffers buffers,
                        Cursor cursor) {
  const Word value = fixed_word(false, width, job, pattern, cursor);
  const uint column = cursor.column;
#pragma unroll 1
  for (; cursor.count > 0; walk_on(job, &cursor, 1)) {
    global uchar* dst = buffers.dst + cursor.at.dst;
    if (!ON_CPU && ends_within_sector(job, width, low_bits(dst), column)) prefetch_sector(dst);
    store(width, dst, &value);
  }
}

// For any words, one at a time. Returns whether all indices were in range, as `fill_words` does.
INLINE bool fill_each_word(const int which, const int where, const int width, const Job* job,
                           IN_JOB uint* pattern, Buffers buffers, Cursor cursor) {
  const uint phase = phase_at(
      job, offset_in_run(job, width, low_bits(buffers.dst + cursor.at.dst), cursor.column));
  const int diagonal_start = which == which_matrix ? job->pattern_parts : 0;
  const Word value = pattern_word(width, pattern, phase);
  const Word diagonal = pattern_word(width, pattern + diagonal_start, phase);
  bool in_range = true;
#pragma unroll 1
  for (; cursor.count > 0; walk_on(job, &cursor, 1)) {
    Offsets at = cursor.at;
    if (!apply_index(where, job, buffers, &at)) {
      in_range = false;
      continue;
    }
    if (which == which_masked && !is_selected(job, buffers, at)) continue;
    if (which == which_matrix && !is_written(job, at.selector)) continue;
    // One store serves both of a matrix's values, so that a warp writes whole sectors.
    const bool on_diagonal = which == which_matrix && at.selector == 0;
    write_value(width, job, pattern + (on_diagonal ? diagonal_start : 0),
                choose_word(on_diagonal, diagonal, value), buffers.dst + at.dst, cursor.column);
  }
  return in_range;
}

INLINE bool fill_words(const int which, const int where, const int width, const Job* job,
                       IN_JOB uint* pattern, Buffers buffers, Cursor cursor) {
  const bool in_step = job->lead_mask == 0 && !job->phase_moves;
  if (in_step && which == which_masked) {
    masked_words(false, width, job, pattern, buffers, cursor);
  } else if (in_step && where != where_strides) {
    return words_in_flight(false, where, width, job, pattern, buffers, cursor);
  } else if (in_step && which == which_all && (ON_CPU || job->column_step == 0)) {
    fill_column(width, job, pattern, buffers, cursor);
  } else {
    return fill_each_word(which, where, width, job, pattern, buffers, cursor);
  }
  return true;
}
