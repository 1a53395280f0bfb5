/// \file
/// A CPU thread's fastest ways to write and copy bytes, and the SIMD target that it uses.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace perf {

/// One thread's part of a limit. Both sizes are whole lines of 64 bytes.
struct PlainBytes {
  unsigned char* destination;
  std::size_t written;
  const unsigned char* source;
  std::size_t read;
  unsigned char value;  ///< What a fill writes, whatever it reads.
};

struct PlainWrite {
  const char* name;
  void (*function)(const PlainBytes& bytes);
};

/// The ways to copy; or else to fill, and if `also_reads` to read in step with that.
std::vector<PlainWrite> plain_writes(bool copies, bool also_reads);

/// Keeps Highway, and so stridefill's host kernels, from using anything newer than AVX2.
void hold_simd_to_avx2();

/// The name of the target that Highway dispatches to.
std::string simd_target();

// Whether that target has these instructions.
bool uses_avx2();
bool uses_avx512();

}  // namespace perf
