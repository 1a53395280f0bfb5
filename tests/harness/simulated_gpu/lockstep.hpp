/// \file
/// Runs the threads of a warp or a team on fibres of the calling thread, so that they can meet.
#pragma once

#include <cstdint>

namespace stridefill::test {

inline constexpr int most_lockstep_threads = 256;

enum class Meeting { vote, shuffle, barrier };

/// The kinds of meeting that took place.
struct Meetings {
  bool vote = false;
  bool shuffle = false;
  bool barrier = false;
};

/// Calls `body(context, thread)` for so many threads, one after another up to each `meet`, and adds
/// their meetings to `met`. Throws `std::logic_error` if they diverge: if one meets, all
/// `full_size` threads of a whole group must, and for the same purpose.
void run_in_lockstep(int threads, int full_size, void (*body)(const void* context, int thread),
                     const void* context, Meetings& met);

/// The same for a callable.
template <class Body>
void run_in_lockstep(int threads, int full_size, const Body& body, Meetings& met) {
  run_in_lockstep(
      threads, full_size,
      [](const void* context, int thread) { (*static_cast<const Body*>(context))(thread); }, &body,
      met);
}

/// Waits for all the threads of the group. Returns the values that they brought, by thread.
const std::uint32_t* meet(Meeting purpose, std::uint32_t value);

/// Makes `run_in_lockstep` throw.
void note_fault(const char* fault) noexcept;

}  // namespace stridefill::test
