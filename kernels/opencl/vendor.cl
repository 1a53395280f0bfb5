// What OpenCL 1.2 cannot say, for the compilers that can. Results do not depend on any of it.
//
// The host defines:
//   ON_CPU    1 if work-items run one after the other, each taking a long stretch.
//   WARP      how many work-items store together.
//   HAS_PTX   1 if the compiler takes NVIDIA's inline assembly.

#define INLINE STRIDEFILL_FUNCTION
#define IN_JOB STRIDEFILL_IN_JOB
#define UP_TO STRIDEFILL_UP_TO

// Prefetches a sector that is about to be written in part.
INLINE void prefetch_sector(global const uchar* address) {
#if HAS_PTX
  __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(address));
#else
  prefetch(address, 1);
#endif
}

// Whether this is true for over a quarter of a warp, all of which must ask.
INLINE bool holds_for_many(bool condition) {
#if HAS_PTX
  uint votes;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                   : "=r"(votes)
                   : "r"((uint)condition));
  return popcount(votes) > WARP / 4;
#else
  return false;
#endif
}

// The `value` that work-item number `lane` of this warp has. All must ask, and only where
// `holds_for_many` can be true.
INLINE uint from_lane(uint value, uint lane) {
#if HAS_PTX
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(lane));
#endif
  return value;
}
