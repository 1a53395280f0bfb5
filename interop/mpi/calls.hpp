/// \file
/// Turns steps on places into calls on a queue, and keeps those calls for the next run.
#pragma once

#include <array>
#include <list>
#include <vector>

#include "core/batch/recorded_calls.hpp"
#include "core/launch/backend.hpp"
#include "patterns/script.hpp"

namespace stridefill::mpi {

/// Where a slot lies in one run.
struct Location {
  Memory memory;
  detail::Placement placement{};

  bool operator==(const Location& other) const noexcept;
};

/// Some bytes on the host.
struct Span {
  const unsigned char* first = nullptr;
  std::size_t count = 0;
};

/// All that one run supplies to its plan.
struct Slots {
  int own_rank = 0;
  const std::vector<int>* peers = nullptr;  ///< In ascending order, without this rank.
  /// None, the scratch, this rank's message to itself, the message of each peer, and then the
  /// arrays.
  std::vector<Location> locations;
  /// The values in the rules of this rank, and then of each peer.
  std::vector<Span> values;

  static constexpr std::size_t none = 0;
  static constexpr std::size_t scratch = 1;
  static constexpr std::size_t own_message = 2;
  static constexpr std::size_t first_peer = 3;

  std::size_t index_of(Slot slot) const noexcept;
};

/// Calls that were recorded with one run's slots.
struct Recording {
  explicit Recording(const Queue& queue) : calls(queue) {}

  detail::RecordedCalls calls;
  std::vector<std::array<std::size_t, 2>> entries;  ///< The slots that each call writes and reads.
  std::vector<std::size_t> used;                    ///< Those slots, once each.
  std::vector<Location> locations;                  ///< Where the calls now have the slots.
  std::size_t launches = 0;
  /// What must be as it was: the slots of walls' arrays, and the values if a rule has read them.
  std::vector<std::size_t> inputs;
  bool reads_values = false;
  Bytes values;
};

/// Records calls, or with no recording makes them at once.
class Calls {
 public:
  Calls(const Queue& queue, const Slots& slots, Recording* recording) noexcept
      : queue_(queue), slots_(slots), recording_(recording) {}

  void make(const Step& step);
  void fill_halo(const Place& array, const IndexList& lows, const IndexList& highs,
                 const Boundary& rules);
  void negate(const Place& cells);

  /// The array for a rule.
  Descriptor input(const Place& place);
  /// The values of a rank's rules.
  const unsigned char* values_of(int rank) noexcept;

 private:
  View<void> resolve(const Place& place) const noexcept;
  void submit(const detail::Call& call, Slot to, Slot from = {});

  const Queue& queue_;
  const Slots& slots_;
  Recording* recording_;
};

/// The recordings of one list of calls. On the host one serves all runs, since it can be shifted to
/// other arrays. A device's table holds addresses, so it has one for each set of them.
class Recordings {
 public:
  /// Gets ready to run the calls that `make(Calls&)` makes. Only this can find them wrong.
  template <class Make>
  void prepare(const Queue& queue, const Slots& slots, const Make& make) {
    if (recall(slots)) return;
    std::list<Recording> fresh;
    Calls calls(queue, slots, &fresh.emplace_back(queue));
    make(calls);
    keep(queue, slots, fresh);
  }

  /// Runs them, unless it `rehearses`, and returns the count of launches. If the rules have other
  /// values than were recorded, the calls are made at once.
  template <class Make>
  std::size_t run(const Queue& queue, const Slots& slots, bool rehearses, const Make& make) {
    Recording& recording = latest_.front();
    if (has_same_inputs(slots)) {
      if (!rehearses && recording.launches > 0) recording.calls.run();
      return recording.launches;
    }
    Calls calls(queue, slots, nullptr);
    if (!rehearses) make(calls);
    return recording.calls.steps();
  }

  /// How many calls are kept.
  std::size_t weight() const noexcept {
    return latest_.empty() ? 0 : latest_.size() * (1 + latest_.front().entries.size());
  }

 private:
  /// Makes a recording for these slots the first, if there is one.
  bool recall(const Slots& slots) noexcept;
  void shift_to(const Slots& slots) noexcept;
  void keep(const Queue& queue, const Slots& slots, std::list<Recording>& fresh);
  bool has_same_inputs(const Slots& slots) const noexcept;

  bool shifts_ = false;
  std::list<Recording> latest_;
  std::vector<std::int64_t> distances_;  ///< Room for how far each slot has moved.
};

/// The steps of a script, ready to run.
class Program {
 public:
  Program() = default;
  explicit Program(Script& script);

  /// As `Recordings::prepare`, and then `run`.
  std::size_t run(const Queue& queue, const Slots& slots, bool rehearses);
  std::size_t weight() const noexcept;

 private:
  std::vector<std::vector<Step>> groups_;
  std::vector<Recordings> recordings_;
};

}  // namespace stridefill::mpi
