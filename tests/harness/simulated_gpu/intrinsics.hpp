/// \file
/// CUDA's and HIP's votes and shuffles on fibres, so that the library's own lines for them run.
/// It must come before the headers of `kernels/kokkos/warps/`.
#pragma once

#include <cstdint>

#include "lockstep.hpp"

namespace stridefill::test {

inline std::uint64_t ballot(bool condition, int lanes) {
  const std::uint32_t* votes = meet(Meeting::vote, condition ? 1 : 0);
  std::uint64_t bits = 0;
  for (int lane = 0; lane < lanes; ++lane) bits |= std::uint64_t{votes[lane]} << lane;
  return bits;
}

inline std::uint32_t shuffle(std::uint32_t value, int lane, int lanes) {
  const bool exists = lane >= 0 && lane < lanes;
  if (!exists) note_fault("a shuffle names a lane that the warp does not have");
  return meet(Meeting::shuffle, value)[exists ? lane : 0];
}

inline void check_whole_warp(unsigned members) {
  if (members != ~0U) note_fault("only votes and shuffles of a whole warp are simulated");
}

}  // namespace stridefill::test

// CUDA.
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline unsigned __ballot_sync(unsigned members, bool condition) {
  stridefill::test::check_whole_warp(members);
  return static_cast<unsigned>(stridefill::test::ballot(condition, 32));
}
inline unsigned __shfl_sync(unsigned members, unsigned value, int lane) {
  stridefill::test::check_whole_warp(members);
  return stridefill::test::shuffle(value, lane, 32);
}

// HIP.
inline constexpr int warpSize = 64;
inline int __popcll(std::uint64_t bits) { return __builtin_popcountll(bits); }
inline std::uint64_t __ballot(bool condition) {
  return stridefill::test::ballot(condition, warpSize);
}
inline unsigned __shfl(unsigned value, int lane) {
  return stridefill::test::shuffle(value, lane, warpSize);
}
