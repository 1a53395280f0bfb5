/// \file
/// A CPU thread's fastest ways to write and copy bytes, and the SIMD target that it uses.
#pragma once

#include <array>
#include <cstddef>
#include <string>

namespace perf {

struct PlainWrite {
  const char* name;
  /// A write uses `value`, and a copy uses `source`.
  void (*function)(unsigned char* first, const unsigned char* source, unsigned char value,
                   std::size_t size);
};

extern const std::array<PlainWrite, 2> plain_writes;
extern const std::array<PlainWrite, 2> plain_copies;

/// Keeps Highway, and so stridefill's host kernels, from using anything newer than AVX2.
void hold_simd_to_avx2();

/// The name of the target that Highway dispatches to.
std::string simd_target();

}  // namespace perf
