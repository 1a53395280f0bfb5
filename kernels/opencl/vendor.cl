// What OpenCL 1.2 cannot say, for the compilers that can. Results do not depend on any of it.
//
// The host defines:
//   ON_CPU    1 if work-items run one after the other, each taking a long stretch.
//   WARP      how many work-items store together.
//   HAS_PTX   1 if the compiler takes NVIDIA's inline assembly.

#define INLINE STRIDEFILL_FUNCTION
#define IN_JOB STRIDEFILL_IN_JOB

// An unrolled loop up to `count`, which becomes a constant only once its function is inlined.
#define UP_TO(i, count, most) STRIDEFILL_UNROLL for (int i = 0; i < (most); ++i) if (i < (count))

// Asks for a sector that is about to be written in part.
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
