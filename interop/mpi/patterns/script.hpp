/// \file
/// What a pattern yields: parcels in messages, and the steps that pack or unpack them.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include <stridefill/boundary.hpp>

#include "place.hpp"
#include "rule.hpp"

namespace stridefill::mpi {

/// The arguments of a `reduce_halo`, beside its array.
struct Fold {
  IndexList low;
  IndexList high;
  std::shared_ptr<const Boundary> rules;
  Op op;
};

struct Step {
  enum class Kind {
    copy,
    gather,
    scatter,
    fold,
    clear  ///< Fills with -0, to which any number can be added without a change.
  };

  Kind kind;
  Place to;
  Place from = {};
  Descriptor indices = {};
  std::shared_ptr<const Fold> fold = nullptr;
  /// Steps run in the order of their phases, and then of their adding. So those of several halos
  /// share launches.
  int phase = 0;
};

/// One half of a run: the packing, or the unpacking.
class Script {
 public:
  /// Makes `rank` a peer: the two swap a message, even if it has no parcel.
  void meet(int rank) { message_bytes_[rank]; }
  /// The next parcel of the message to or from `rank`: dense, with the shape of `box`, and the
  /// element and count of axes of `like`. Both ends ask for a message's parcels in the same order.
  Place parcel(int rank, const Descriptor& like, const Box& box, const MemoryOrder& order);
  /// The same in memory that only this script uses.
  Place scratch(const Place& like);

  void add(Step step);
  void copy(const Place& to, const Place& from, int phase = 0);
  /// A copy in which some channels change their sign. They lie along the last axis.
  void copy(const Place& to, const Place& from, const Channels& negated, std::int64_t channels,
            int phase);
  /// Says whether the next steps write fixed memory. Those that do never share a launch with those
  /// that do not, since a later run's arrays may overlap it.
  void write_fixed_memory(bool does);

  const std::map<int, std::int64_t>& message_bytes() const noexcept { return message_bytes_; }
  std::int64_t scratch_bytes() const noexcept { return scratch_bytes_; }
  /// The steps in their order, in groups that are each one batch.
  std::vector<std::vector<Step>> take_groups();

 private:
  std::map<int, std::int64_t> message_bytes_;
  std::int64_t scratch_bytes_ = 0;
  bool writes_fixed_memory_ = false;
  std::vector<std::vector<Step>> groups_{1};
};

}  // namespace stridefill::mpi
