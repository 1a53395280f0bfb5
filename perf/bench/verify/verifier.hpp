/// \file
/// Checks an implementation's bytes against a plain loop.
#pragma once

#include "run/workspace.hpp"

namespace perf {

/// Knows what windows of the destination's allocation must hold after a case has run: the selected
/// elements, and the untouched bytes between and after them.
class Verifier {
 public:
  /// The windows cover both ends of the view and of the allocation and places spread between them;
  /// or all of it, if it is small or `everything` is set.
  Verifier(const Case& c, bool everything);

  /// Resets the windows and calls `run`, which must have finished when it returns.
  /// Throws `std::runtime_error` naming the first wrong byte.
  void check(const Workspace::Buffer& destination, const std::function<void()>& run) const;

 private:
  struct Window {
    std::size_t first_byte;
    Bytes before;
    Bytes expected;
  };

  std::vector<Window> windows_;
};

}  // namespace perf
