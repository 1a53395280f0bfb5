/// \file
/// The cases of the suite `arithmetic`.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace perf::arithmetic {

struct Form {
  std::string name;
  std::function<void()> call;
  /// A limit, or another point of reference, does not do the case's work.
  bool is_checked = true;
};

/// One case, with its memory.
struct Trial {
  std::string operation;
  std::string name;
  std::string label;
  std::int64_t bytes;       ///< Written by one call.
  std::vector<Form> forms;  ///< stridefill's is the first.
  std::function<void()> reset{};
  /// A hash of what the calls since `reset` have left.
  std::function<std::uint64_t()> outcome{};
  std::function<void()> fence{};
};

/// Makes the cases of a Kokkos backend, one at a time. Returns false for any other backend.
bool for_each_trial(const std::string& backend, bool quick,
                    const std::function<void(const Trial&)>& use);

}  // namespace perf::arithmetic
