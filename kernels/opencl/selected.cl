// The step that every masked kernel shares: a few words, each under a mask element of its own.

// Words whose loads a work-item has in flight together, against the registers that they take.
#define WORDS_DEEP (ON_CPU ? 1 : 8)

// Those that are not present read as not selected.
INLINE void load_masks(const int size, const Job* job, uint present, global const uchar* from,
                       long step, uint* masks) {
#pragma unroll
  for (int k = 0; k < WORDS_DEEP; ++k, from += step) {
    const ulong mask = present >> k & 1 ? load_unsigned(size, from) : job->inverted;
    masks[k] = (uint)mask | (uint)(mask >> 32);
  }
}

#define IS_SELECTED(k) ((masks[k] != 0) != (job->inverted != 0))

// Writes the selected ones of WORDS_DEEP words, `step` apart. Bit k of `present` says whether there
// is a kth. All the loads are in flight before the first is used. `value` is what a fill writes, or
// the sign bits that a copy flips.
INLINE void write_selected(const bool copies, const int width, const Job* job, int mask_size,
                           uint present, Buffers buffers, Offsets at, const Offsets step,
                           const Word value) {
  uint masks[WORDS_DEEP];
  global const uchar* mask = buffers.selector + at.selector;
  if (mask_size == 1) {
    load_masks(1, job, present, mask, step.selector, masks);
  } else if (mask_size == 4) {
    load_masks(4, job, present, mask, step.selector, masks);
  } else if (mask_size == 8) {
    load_masks(8, job, present, mask, step.selector, masks);
  } else {
    load_masks(2, job, present, mask, step.selector, masks);
  }
  if (!ON_CPU && job->prefetch_mask != 0) {
#pragma unroll
    for (int k = 0; k < WORDS_DEEP; ++k) {
      if (IS_SELECTED(k)) prefetch_sector(buffers.dst + at.dst + k * step.dst);
    }
  }
  const uint zeroed = copies && job->zero_unselected ? present : 0;
  Word words[WORDS_DEEP];
#pragma unroll
  for (int k = 0; k < WORDS_DEEP; ++k, at.src += step.src) {
    words[k] = value;
    if (copies && IS_SELECTED(k)) words[k] = load(width, buffers.src + at.src);
  }
#pragma unroll
  for (int k = 0; k < WORDS_DEEP; ++k, at.dst += step.dst) {
    const Word word = copies ? flipped(words[k], value) : value;
    if (IS_SELECTED(k) || (zeroed >> k & 1)) store(width, buffers.dst + at.dst, &word);
  }
}
