// What OpenCL 1.2 cannot say, for the compilers that can. Results do not depend on any of it.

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
