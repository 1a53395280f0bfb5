/// \file
/// The exchange's own communicator, and what the ranks tell each other while they prepare.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "errors.hpp"
#include "link.hpp"
#include "topology.hpp"

namespace stridefill::mpi {

/// A duplicate of the user's Cartesian communicator.
class Communicator {
 public:
  /// Collective.
  explicit Communicator(MPI_Comm cartesian);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator() { link_->close(); }

  MPI_Comm handle() const noexcept { return link_->handle(); }
  Link& link() const noexcept { return *link_; }
  const Topology& topology() const noexcept { return topology_; }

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

  /// Collective. Sends `words` to every neighbour, and returns theirs by rank.
  std::map<int, std::vector<std::int64_t>> swap_with_neighbours(
      const std::vector<std::int64_t>& words) const;

 private:
  void share(const char* operation, const std::optional<Error>& error) const;

  Topology topology_;
  std::shared_ptr<Link> link_;
};

}  // namespace stridefill::mpi
