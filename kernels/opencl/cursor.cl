// Where a work-item is on its walk.

typedef struct {
  global uchar* dst;
  global const uchar* selectors;  // With `selector`, the mask's or the index's address.
  long selector;
  global const uchar* src;
  uint column;  // Items from the start of the run or row.
  int count;    // Items left, this one included.
} Cursor;

INLINE uint divide(uint n, Divisor by) {
  return (mul_hi(n, by.multiplier) + n) >> (32 - clz(by.value - 1));
}

INLINE Cursor start(const Job* job, TABLE GridAxis* axes, uint thread, global uchar* dst,
                    global const uchar* selectors, global const uchar* src) {
  Offsets at = job->origin;
  uint column = 0;
  int count = 0;
#pragma unroll 1
  for (int i = 0; i < job->rank; ++i) {
    const Divisor threads = {axes[i].threads.value, axes[i].threads.multiplier};
    const uint rest = divide(thread, threads);
    uint index = thread - rest * threads.value;
    thread = rest;
    if (i == job->walk_axis) {
      index += (index >> job->block_shift << job->block_shift) * (job->per_thread - 1);
      count =
          min(((int)(job->walk_extent - 1 - index) >> job->block_shift) + 1, (int)job->per_thread);
    }
    if (i == 0 && job->has_columns) column = index;
    at.dst += axes[i].stride.dst * index;
    at.selector += axes[i].stride.selector * index;
    at.src += axes[i].stride.src * index;
  }
  const Cursor cursor = {dst + at.dst, selectors, at.selector, src + at.src, column, count};
  return cursor;
}

INLINE void move(Cursor* cursor, const Offsets step, int steps) {
  cursor->dst += step.dst * steps;
  cursor->selector += step.selector * steps;
  cursor->src += step.src * steps;
}

INLINE void advance(const Job* job, Cursor* cursor) {
  move(cursor, job->walk, 1);
  cursor->column += job->column_step;
  --cursor->count;
}

// Whether an identity writes an element so far above the diagonal.
INLINE bool is_written(const Job* job, long distance) {
  return job->part != (distance < 0 ? UPPER : LOWER) || distance == 0;
}
