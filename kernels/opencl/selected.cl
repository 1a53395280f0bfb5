// The step that every masked kernel shares: a few words, each under a mask element of its own.

// Words whose loads a work-item has in flight together, against the registers that they take.
#define WORDS_DEEP (ON_CPU ? 1 : 8)

INLINE ulong load_unsigned(const int size, global const uchar* from) {
  if (size == 1) return *from;
  if (size == 4) return *(global const uint*)from;
  return size == 8 ? *(global const ulong*)from : *(global const ushort*)from;
}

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
// is a kth. All the loads are in flight before the first is used.
INLINE void write_selected(const bool copies, const int width, const Job* job, int mask_size,
                           uint present, Cursor at, const Offsets step, const Word value) {
  uint masks[WORDS_DEEP];
  global const uchar* mask = at.selectors + at.selector;
  if (mask_size == 1) {
    load_masks(1, job, present, mask, step.selector, masks);
  } else if (mask_size == 4) {
    load_masks(4, job, present, mask, step.selector, masks);
  } else if (mask_size == 8) {
    load_masks(8, job, present, mask, step.selector, masks);
  } else {
    load_masks(2, job, present, mask, step.selector, masks);
  }
  if (!ON_CPU && job->prefetches) {
#pragma unroll
    for (int k = 0; k < WORDS_DEEP; ++k) {
      if (IS_SELECTED(k)) prefetch_sector(at.dst + k * step.dst);
    }
  }
  const uint zeroed = copies && job->zero_unselected ? present : 0;
  Word words[WORDS_DEEP];
#pragma unroll
  for (int k = 0; k < WORDS_DEEP; ++k, at.src += step.src) {
    words[k] = value;
    if (copies && IS_SELECTED(k)) words[k] = load(width, at.src);
  }
#pragma unroll
  for (int k = 0; k < WORDS_DEEP; ++k, at.dst += step.dst) {
    if (IS_SELECTED(k) || (zeroed >> k & 1)) store(width, at.dst, &words[k]);
  }
}
