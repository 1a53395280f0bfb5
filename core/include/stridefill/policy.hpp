/// \file
/// How a backend shapes its stores.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>

#include <stridefill/export.hpp>

namespace stridefill {

/// Whose lane count a call takes when its operands' elements differ in size.
enum class LaneStrategy {
  destination,  ///< The destination's own.
  largest       ///< The largest of any operand.
};

/// How a backend shapes its stores. Every legal policy gives the same bytes; a backend takes the
/// nearest shape that it has. Start from `Queue::policy()`, which holds the device's defaults.
struct Policy {
  /// The widest store, in bytes: a power of two from 1 to 64.
  int store_bytes = 16;
  /// How many stores a GPU thread or OpenCL work-item makes along a row: 1 to 4096.
  int stores_per_thread = 4;
  /// How many rows it takes where rows are too short for that: 1 to 4096.
  int rows_per_item = 4;
  /// A host call that writes this many bytes or more streams them past the cache.
  std::int64_t streaming_bytes = INT64_MAX;
  /// A host call that writes fewer bytes than this runs on the calling thread.
  std::int64_t inline_bytes = 0;
  /// The device's preferred lanes for elements of 1, 2, 4 and 8 bytes: powers of two up to 64.
  /// 1 means no preference, and stands for as many as fit in `store_bytes`.
  std::array<int, 4> preferred_lanes = {1, 1, 1, 1};
  /// Whose lanes count where the operands' elements differ in size.
  LaneStrategy strategy = LaneStrategy::destination;
};

/// What the choice of lanes needs to know of an operand whose rows are contiguous.
struct LaneOperand {
  std::int64_t element_size = 1;  ///< In bytes.
  std::int64_t address = 0;       ///< Of the first element. Only its low bits matter.
  std::int64_t row_pitch = 0;     ///< Bytes between rows; 0 for a single row.
};

namespace without_adl {

/// How many elements one thread takes at once. The destination is the first operand.
/// Odd offsets and row ends are peeled off, so the count narrows only where no peeling aligns all
/// the operands together. A pure function.
/// \throws Error if the policy is not legal, there is no operand, or an element has no size.
STRIDEFILL_EXPORT int choose_lanes(const Policy& policy, const LaneOperand* operands,
                                   std::size_t count);

/// As the other `choose_lanes`, for a braced list of operands.
inline int choose_lanes(const Policy& policy, std::initializer_list<LaneOperand> operands) {
  return choose_lanes(policy, operands.begin(), operands.size());
}

/// The policy as a C++ expression, to paste into a program.
STRIDEFILL_EXPORT std::string to_string(const Policy& policy);

}  // namespace without_adl

}  // namespace stridefill
