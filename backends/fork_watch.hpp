#pragma once

#include <pthread.h>

#include "core/interface/message.hpp"

namespace stridefill::detail {

/// Tells a forked child that a runtime's threads and devices stayed with its parent.
/// `WasRunning()` is asked in each child, and says whether the runtime had started by then.
template <bool (*WasRunning)()>
class ForkWatch {
 public:
  /// Make one when the library is loaded, since a child's first call may be the program's first.
  ForkWatch() noexcept {
    pthread_atfork(nullptr, nullptr, [] { is_lost = WasRunning(); });
  }

  static bool has_lost_runtime() noexcept { return is_lost; }

  static void check(const char* operation, const char* runtime) {
    if (!is_lost) return;
    fail(
        ErrorCode::unavailable, operation, "this process was forked after ", runtime,
        " had started, whose threads and devices stay with the parent; use the host backend here, ",
        "or start the child with exec");
  }

 private:
  static inline bool is_lost = false;
};

}  // namespace stridefill::detail
