#include <gtest/gtest.h>

#include <stridefill/backends.hpp>

#include "verify/verifier.hpp"

namespace perf {
namespace {

/// Fills all but the first and last column, as it should, and then flips the bits of one byte.
bool passes(Index rows, Index flipped_byte, bool everything = false) {
  constexpr Index columns = 1000;
  Case c;
  c.array = parse_array("u8[" + std::to_string(rows) + ",1000][:,1:-1]");
  const Workspace workspace(stridefill::host_queue(), footprint_of(c));
  auto* const bytes = static_cast<unsigned char*>(workspace.handles(c).destination);
  try {
    Verifier(c, everything).check(workspace.destination(c), [&] {
      for (Index row = 0; row < rows; ++row) std::fill_n(bytes + row * columns + 1, columns - 2, 7);
      if (flipped_byte >= 0) bytes[flipped_byte] ^= 0xFF;
    });
  } catch (const std::runtime_error&) {
    return false;
  }
  return true;
}

TEST(Verifier, AcceptsTheRightBytes) {
  EXPECT_TRUE(passes(10, -1));
  EXPECT_TRUE(passes(1000, -1));
}

TEST(Verifier, SeesAWrongElementAGapAndAnOverrunAtBothEnds) {
  for (const Index rows : {10, 1000}) {
    const Index end = rows * 1000;
    for (const Index byte : Indices{0, 1, 999, end - 2, end - 1, end, end + guard_bytes - 1}) {
      EXPECT_FALSE(passes(rows, byte)) << rows << " rows, byte " << byte;
    }
  }
}

TEST(Verifier, SeesAnyByteOfALargeArrayWhenAskedTo) { EXPECT_FALSE(passes(1000, 20'000, true)); }

}  // namespace
}  // namespace perf
