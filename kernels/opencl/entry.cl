// The kernel that the host enqueues. It is compiled for one purpose, which the host defines:
//   ONE_JOB(X)        as X(number, which, what, where, width, lanes, mask_bytes), for one job;
//   FLAT              as "masked, copies, width, words, items", for a flat job;
//   FACES             for the faces of a boundary;
//   TILE_WIDTH        for a copy through tiles;
//   TYPED             as a `TypedKernel`, alone or with BUFFERS;
//   BUFFERS           as the number of buffer arguments, for a batch's table. Then also:
//     EACH_BUFFER(X)  as X(0) X(1) and so on,
//     EACH_JOB(X)     as ONE_JOB, for each kernel that the batch uses,
//     FACE_KERNEL     as the number of the kernel for faces, if the batch uses it.
// The functions take a job's work and shape as arguments. Those are constants, so inlining removes
// what a kernel does not use.

// Returns whether all the indices of the work-item were in range.
INLINE bool run_job(const int which, const int what, const int where, const int width,
                    const int lanes, const int mask_bytes, const Job* job, IN_JOB uint* pattern,
                    Buffers buffers, Cursor cursor) {
  if (lanes > 1) {
    write_vectors(which, what, width, lanes, mask_bytes, job, pattern, buffers, cursor);
  } else if (what == what_pattern) {
    return fill_words(which, where, width, job, pattern, buffers, cursor);
  } else if (what == what_source) {
    return copy_words(which, where, width, job, pattern, buffers, cursor);
  } else {
    count_skipped(width, job, buffers, cursor);
  }
  return true;
}

#if defined(ONE_JOB)

#define RUN(number, which, what, where, width, lanes, mask_bytes) \
  run_job(which, what, where, width, lanes, mask_bytes, job, packet.pattern, buffers, cursor)

kernel void stridefill(global uchar* dst, global const uchar* selector, global const uchar* src,
                       const Packet packet, global ulong* mailbox, const uint epoch) {
  const Job* job = &packet.job;
  if (get_global_id(0) >= job->threads) return;
  const Buffers buffers = {dst, selector, src};
  const Cursor cursor = start_walk(job, packet.axes, (uint)get_global_id(0), true, true);
  if (cursor.count <= 0) return;
  if (!ONE_JOB(RUN))
    report_index(job, packet.axes, buffers, (uint)get_global_id(0), mailbox, epoch);
}

#elif defined(FLAT)

kernel void stridefill(global uchar* dst, global const uchar* selector, global const uchar* src,
                       const FlatJob job) {
  const Buffers buffers = {dst, selector, src};
  run_flat(FLAT, &job, buffers, (uint)get_global_id(0));
}

#elif defined(FACES)

kernel void stridefill(global uchar* array, const FacePacket packet) {
  uint thread = (uint)get_global_id(0);
  int face = 0;
  while (face + 1 < most_folded_axes && thread >= packet.jobs[face].threads) {
    thread -= packet.jobs[face].threads;
    ++face;
  }
  run_face(array, &packet.jobs[face], packet.axes[face], &packet.rules, thread);
}

#elif defined(TILE_WIDTH)

kernel void stridefill(global uchar* dst, global const uchar* selector, global const uchar* src,
                       const TileJob job, local uint4* scratch) {
  const Buffers buffers = {dst, selector, src};
  run_tile(&job, buffers, (local uchar*)scratch);
}

#elif defined(TYPED) && !defined(BUFFERS)

kernel void stridefill(global uchar* dst, global uchar* selector, global uchar* src,
                       const TypedPacket packet, global ulong* mailbox, const uint epoch) {
  uint thread = (uint)get_global_id(0);
  const TypedJob* job = (const TypedJob*)(packet.words + find_typed_job(TYPED, &packet, &thread));
  const Places places = {dst, selector, src};
  const ulong report = run_typed(TYPED, job, places, thread, epoch);
  if (report != 0) *mailbox = report;
}

#else

// OpenCL 1.2 cannot keep a pointer in memory, so every buffer is an argument.
#define ARGUMENT(i) , global uchar* buffer##i
#define CHOOSE(i)       \
  case i:               \
    chosen = buffer##i; \
    break;
#define RUN(number, which, what, where, width, lanes, mask_bytes)                              \
  case number:                                                                                 \
    in_range =                                                                                 \
        run_job(which, what, where, width, lanes, mask_bytes, &job, pattern, buffers, cursor); \
    break;

kernel void stridefill(global const uchar* table, const Launch launch, global ulong* mailbox,
                       const uint epoch EACH_BUFFER(ARGUMENT)) {
  const ulong id = get_global_id(0);
  if (id >= launch.threads) return;
  const TabledJob found = find_job(table, &launch, id);
  global const Slot* slot = found.slot;
  global const uchar* place = found.place;
  const uint thread = found.thread;

  // A job with one operand names its buffer three times.
  const bool has_inputs =
      slot->buffers[1] != slot->buffers[0] || slot->buffers[2] != slot->buffers[0];
  Buffers buffers = {0, 0, 0};
#pragma unroll 1
  for (int i = 0; i < (has_inputs ? 3 : 1); ++i) {
    global uchar* chosen = 0;
    switch (slot->buffers[i]) { EACH_BUFFER(CHOOSE) }
    if (i == 0) buffers.dst = chosen;
    if (i <= 1) buffers.selector = chosen;
    buffers.src = chosen;
  }

#ifdef TYPED
  const Places places = {buffers.dst, (Place)buffers.selector, (Place)buffers.src};
  const ulong report = run_typed(TYPED, (global const TypedJob*)place, places, thread, epoch);
  if (report != 0) *mailbox = report;
#else
#ifdef FACE_KERNEL
  if (slot->kernel_number == FACE_KERNEL) {
    global const FaceJob* face = (global const FaceJob*)place;
    global const FaceAxis* axes = (global const FaceAxis*)(face + 1);
    const uint launched = launched_threads(face);
    if (thread >= launched) return;
#pragma unroll 1
    for (uint next = thread; next < face->threads; next += launched) {
      run_face(buffers.dst, face, axes, (global const FaceRules*)(axes + face->rank), next);
    }
    return;
  }
#endif
  const Job job = *(global const Job*)place;
  if (thread >= job.threads) return;
  global const GridAxis* axes = (global const GridAxis*)(place + sizeof(Job));
  global const uint* pattern = (global const uint*)(axes + job.rank);
  const Cursor cursor = start_walk(&job, axes, thread, true, true);
  bool in_range = true;
  switch (slot->kernel_number) { EACH_JOB(RUN) }
  if (in_range) return;
  // From the table, so that the job's first copy holds no register for this.
  const Job again = *(global const Job*)place;
  report_index(&again, axes, buffers, thread, mailbox, epoch);
#endif
}

#endif
