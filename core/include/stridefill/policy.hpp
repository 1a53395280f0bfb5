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
///
/// On a device, a row is cut into stores of `store_bytes`. Neighbouring threads take neighbouring
/// stores, and each comes back for more until it has made `stores_per_thread`. If the rows are too
/// short for that, a thread keeps its place in the row, and writes in `rows_per_item` rows.
///
/// The counts never change which kernel a call gets. They are for wide stores that are easy to
/// place: a GPU's thread takes up to eight times as many if its stores are narrow, masked or costly
/// to place, and twice that again in a batch.
///
/// Most direct fills and copies on a GPU work out their own count from the layout, from one to
/// eight. That count is for a `stores_per_thread` of 2. So 4 doubles it, and 1 gives the fewest.
/// Transposes and ghost cells take only `store_bytes` from a GPU's policy.
struct Policy {
  /// The widest store, in bytes: a power of two from 1 to 64. A GPU's stores have at most 16 bytes,
  /// and the host's vectors 16, 32 or 64, as far as the CPU allows.
  int store_bytes = 16;
  /// How many stores a GPU thread or OpenCL work-item makes along a row: 1 to 4096.
  int stores_per_thread = 4;
  /// How many rows it takes where rows are too short for that: 1 to 4096.
  int rows_per_item = 4;
  /// A host call that writes this many bytes or more streams them past the cache. A copy's source
  /// counts too.
  std::int64_t streaming_bytes = INT64_MAX;
  /// A host call that writes fewer bytes than this runs on the calling thread, since waking a team
  /// takes a few microseconds. A scattered element counts as at least 8 bytes, and a copied byte
  /// counts twice.
  std::int64_t inline_bytes = 0;
  /// The device's preferred lanes for elements of 1, 2, 4 and 8 bytes: powers of two up to 64.
  /// 1 means no preference, and stands for as many as fit in `store_bytes`. OpenCL's default is
  /// what the device answers, or a measured count if it answers 1. The host ignores this field.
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

/// How many elements one device thread takes at once under a mask: the *lanes* of its vectors. The
/// destination is the first operand. A pure function.
///
/// Each element size has its `preferred_lanes`, but no more than fit in `store_bytes`, and
/// `strategy` says whose count is taken. That count is halved until peeling the same number of
/// elements off each row aligns every operand. The idea comes from OpenCV's
/// `predictOptimalVectorWidth`, where one odd offset or width narrows the whole call.
///
///     // Floats at address 4 under bytes at address 1: three elements on, both are aligned.
///     int lanes = sf::choose_lanes(sf::Policy{}, {{4, 4}, {1, 1}});  // 4
///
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
