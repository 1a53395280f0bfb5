/// \file
/// The ranks of an exchange: what they do together, and how they tell each other of a failure.
#pragma once

#include <mpi.h>

#include <map>
#include <optional>

#include "interop/mpi/errors.hpp"
#include "interop/mpi/patterns/topology.hpp"
#include "pool.hpp"

namespace stridefill::mpi {

/// This rank's place in a communicator. Throws unless that is an intracommunicator.
Topology topology_of(MPI_Comm communicator);

class Communicator {
 public:
  /// The collective calls, which all ranks must make in the same order.
  enum class Purpose { prepare, lists, parts };

  /// Collective.
  Communicator(MPI_Comm parent, const Topology& topology, bool wants_window);

  Channel& channel() const noexcept { return *channel_; }

  /// Tells the neighbours that this rank has failed. It sends them nothing afterwards.
  void fail(const Error& error) noexcept;
  bool has_failed() const noexcept { return has_failed_; }
  /// Throws, saying why a neighbour that this rank waits for has left.
  [[noreturn]] void refuse_absence(const char* operation, const Neighbour& absent);

  /// Begins a collective call. Once it returns, all ranks have come, and MPI's own collectives are
  /// safe. If one has left, or is in a run instead, this rank fails and throws.
  void roll_call(const char* operation, Purpose purpose);

  /// Collective. Runs `step`; if that throws on any rank, all throw the error of the lowest one.
  template <class Step>
  void fail_together(const char* operation, const Step& step) const {
    std::optional<Error> error;
    try {
      allocating(operation, step);
    } catch (const Error& thrown) {
      error = thrown;
    }
    share(operation, error);
  }

  /// Collective. Sends each offer to its rank, and returns those that have come, from any ranks.
  /// Call `fail_together` between two of these.
  std::map<int, Bytes> swap(const std::map<int, Bytes>& offers) const;

 private:
  void await_call(const char* operation, Neighbour& from);
  void share(const char* operation, const std::optional<Error>& error) const;

  ChannelLease channel_;
  /// The roll call goes up and down a binary tree of the ranks.
  std::optional<int> parent_;
  std::vector<int> children_;
  bool has_failed_ = false;
  Bytes cause_;  ///< The last words of the neighbour that has made this rank fail.
};

}  // namespace stridefill::mpi
