/// \file
/// Asking how a call would run.
#pragma once

#include <string>

#include <stridefill/queue.hpp>

namespace stridefill {

/// Stands in for a queue, and tells how it would run a call: merged shape, kernel, width, and why.
/// The call is validated as usual, and nothing is written.
///
///     sf::DryRun dry(q);
///     sf::fill(dry, a, 1.5);
///     std::cout << dry.text();
class DryRun {
 public:
  /// Stands in for a `Queue`, a Kokkos execution space instance or a `cl_command_queue`.
  template <class Q>
  explicit DryRun(const Q& queue) : queue_(queue) {}

  /// The plan of the latest call. It is for people: the wording may change.
  const std::string& text() const noexcept { return text_; }

 private:
  friend struct detail::QueueAdapter<DryRun>;
  Queue queue_;
  std::string text_;
};

namespace detail {

template <>
struct STRIDEFILL_EXPORT QueueAdapter<DryRun> : ReachUnknown {
  static void submit(DryRun& dry_run, const Call& call);
};

}  // namespace detail
}  // namespace stridefill
