/// \file
/// All that a run of some halos does again and again, whatever their arrays and values.
#pragma once

#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "manifest.hpp"
#include "outline.hpp"
#include "patterns/grid.hpp"

namespace stridefill::mpi {

/// The half of a run that a rank can plan alone.
struct Sending {
  Bytes told;                       ///< The head of each message, without the values.
  std::vector<std::int64_t> bytes;  ///< Of the body for each peer.
  std::int64_t own_bytes = 0;       ///< Of the message to itself.
  Program packing;
};

/// The half that depends on what the peers have told.
struct Reception {
  /// A Cartesian halo, for its rules.
  struct Grid {
    Neighbourhood around;
    Place array;
    bool sweeps;
  };

  std::vector<Bytes> told;
  std::vector<Outline> outlines;
  std::int64_t scratch_bytes = 0;
  Program unpacking;
  std::vector<Grid> grids;
  Recordings rules;

  /// A rank at a wall may have guessed too small a depth. Both ends then see that, and it sends
  /// `again`. These are places among the peers.
  std::vector<std::size_t> short_from;
  std::vector<std::size_t> short_to;
  std::optional<Sending> again;
};

/// It needs no MPI, and holds no array alive.
class Plan {
 public:
  /// Throws if a halo is wrong.
  Plan(const char* operation, const Setting& setting, const std::vector<Listed>& halos,
       const Manifest& manifest);
  // Receptions point into it.
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan() = default;

  const Bytes& key() const noexcept { return key_; }
  const Outline& outline() const noexcept { return outline_; }
  /// The other ranks with which it swaps a message, in ascending order.
  const std::vector<int>& peers() const noexcept { return peers_; }
  Sending& sending() noexcept { return sending_; }
  /// For what each peer has told. Throws if that does not agree with this rank.
  Reception& reception(const char* operation, const std::vector<Span>& told);
  /// The largest message that has come from each peer. A first guess is this rank's own.
  std::vector<std::int64_t>& rooms() noexcept { return rooms_; }

  /// Whether one of its connections has been dropped, so that it cannot run again.
  bool is_stale() const noexcept;
  /// How many calls it keeps.
  std::size_t weight() const noexcept;

 private:
  struct Halo {
    HaloName name;
    Place array = {};
    std::vector<WallPlace> walls = {};
    std::weak_ptr<const Connection> connection = {};
  };

  void take_arrays(Halo& halo, const detail::HaloFacts& facts, const Block& block, int& slot) const;
  int direct_rank(std::size_t halo) const;
  Script pack(const Outline& outline) const;
  Sending sending_of(const Outline& outline, Script& script) const;
  std::size_t place_of(int rank) const noexcept;
  Neighbourhood neighbourhood(std::size_t halo, const Reception& reception) const;
  void check(const char* operation, const Reception& reception) const;
  void unpack(std::size_t halo, Reception& reception, Script& script) const;
  void find_shortfalls(Reception& reception) const;

  const Topology& topology_;
  Bytes key_;
  Bytes structure_;
  Outline outline_;
  std::vector<Halo> halos_;
  std::vector<int> peers_;
  Sending sending_;
  std::vector<std::int64_t> rooms_;
  std::list<Reception> receptions_;  ///< The latest first.
};

/// The latest plans, in bounded memory.
class Plans {
 public:
  /// The plan for the manifest of these halos. It lasts until the next call.
  Plan& find(const char* operation, const Setting& setting, const std::vector<Listed>& halos,
             const Manifest& manifest);
  void drop_stale(const Queue& queue);

 private:
  void trim(const Queue& queue);

  std::list<Plan> latest_;
  std::size_t runs_since_trim_ = 0;
};

}  // namespace stridefill::mpi
