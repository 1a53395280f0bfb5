// The kernel that the host enqueues: for one job, or for a batch's table of them.

INLINE void run_job(const int action, const int width, const int lanes, const Job* job,
                    TABLE uint* pattern, Cursor cursor) {
  if (lanes == 1) {
    write_words(action, width, job, pattern, cursor);
  } else {
    write_vectors(action, width, lanes, job, pattern, cursor);
  }
}

#ifndef BUFFERS

kernel void stridefill(global uchar* dst, global const uchar* selectors, global const uchar* src,
                       const Packet packet) {
  const Job* job = &packet.job;
  if (get_global_id(0) >= job->threads) return;
  const Cursor cursor = start(job, packet.axes, (uint)get_global_id(0), dst, selectors, src);
  if (ACTION == COUNT_SKIPPED) {
    count_skipped(WIDTH, job, cursor);
  } else if (cursor.count > 0) {
    run_job(ACTION, WIDTH, LANES, job, packet.pattern, cursor);
  }
}

#else

// OpenCL 1.2 cannot keep a pointer in memory, so every buffer is an argument. The host defines
// EACH_BUFFER(X) as X(0) X(1) ..., and EACH_SHAPE(X) as X(number, width, lanes) ...
#define ARGUMENT(i) , global uchar* buffer##i
#define CHOOSE(i)       \
  case i:               \
    chosen = buffer##i; \
    break;
#define RUN(number, width, lanes)                             \
  case number:                                                \
    run_job(job.action, width, lanes, &job, pattern, cursor); \
    break;

kernel void stridefill(global const uchar* table, const Launch launch EACH_BUFFER(ARGUMENT)) {
  const ulong id = get_global_id(0);
  if (id >= launch.threads) return;
  const uint unit = (uint)(id >> launch.unit_shift);
  global const Slot* slots = (global const Slot*)(table + launch.slots);
  global const uint* index =
      (global const uint*)(table + launch.index) + (unit >> launch.index_shift);
  uint low = index[0];
  for (uint high = index[1]; low < high;) {
    const uint middle = high - (high - low) / 2;
    if (slots[middle].first_unit <= unit) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  global const Job* packet = (global const Job*)(table + 8 * (ulong)slots[low].packet);
  const Job job = *packet;
  const uint thread = (uint)id - (slots[low].first_unit << launch.unit_shift);
  if (thread >= job.threads) return;

  global uchar* dst = 0;
  global uchar* selectors = 0;
  global uchar* src = 0;
#pragma unroll 1
  for (int i = 0; i < (job.action == FILL ? 1 : 3); ++i) {
    global uchar* chosen = 0;
    switch (packet->buffers[i]) { EACH_BUFFER(CHOOSE) }
    if (i == 0) dst = chosen;
    if (i == 1) selectors = chosen;
    src = chosen;
  }
  global const GridAxis* axes = (global const GridAxis*)(packet + 1);
  global const uint* pattern = (global const uint*)(axes + job.rank);
  const Cursor cursor = start(&job, axes, thread, dst, selectors, src);
  switch (job.shape) { EACH_SHAPE(RUN) }
}

#endif
