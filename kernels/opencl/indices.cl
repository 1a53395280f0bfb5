// Reading an index list: applying an index, and counting or reporting those out of range.

INLINE ulong load_index(const Job* job, Buffers buffers, long offset) {
  global const uchar* from = buffers.selector + offset;
  return job->selector_size == 4 ? load_unsigned(4, from) : load_unsigned(8, from);
}

// Moves the indexed operand, if there is one. Returns false if the index is out of range.
INLINE bool apply_index(const int where, const Job* job, Buffers buffers, Offsets* at) {
  if (where == where_strides) return true;
  const ulong index = slice_of(job, load_index(job, buffers, at->selector));
  if (index >= job->index_limit) return false;
  if (where == where_indexed_source) at->src += (long)index * job->index_stride;
  if (where == where_indexed_destination) at->dst += (long)index * job->index_stride;
  return true;
}

// OpenCL 1.2 has 32-bit atomics only. They serve a 64-bit count too, with a carry.
INLINE void count_skipped(const int width, const Job* job, Buffers buffers, Cursor cursor) {
  global uint* count = (global uint*)(buffers.dst + job->origin.dst);
  uint skipped = 0;
  for (; cursor.count > 0; walk_on(job, &cursor, 1)) {
    Offsets at = cursor.at;
    skipped += !apply_index(where_indexed_source, job, buffers, &at);
  }
  if (skipped == 0) return;
  const uint before = atomic_add(count, skipped);
  if (width == 8 && before + skipped < before) atomic_inc(count + 1);
}

// For a work-item that has skipped an index. It walks its list again to find that, so that the
// loops which move the words have no further store between their loads, and keep only a flag.
INLINE void report_index(const Job* job, IN_JOB GridAxis* axes, Buffers buffers, uint thread,
                         global ulong* mailbox, uint epoch) {
  if (job->reporter == 0) return;
#pragma unroll 1
  for (Cursor cursor = start_walk(job, axes, thread, true, false); cursor.count > 0;
       walk_on(job, &cursor, 1)) {
    const ulong index = load_index(job, buffers, cursor.at.selector);
    if (slice_of(job, index) < job->index_limit) continue;
    *mailbox = report_of(index, job->selector_size, job->reporter, epoch);
    return;
  }
}
