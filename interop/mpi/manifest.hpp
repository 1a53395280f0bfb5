/// \file
/// The halos of one run, in the forms that the rest of the exchange needs.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "calls.hpp"
#include "connection.hpp"
#include "errors.hpp"

namespace stridefill::mpi {

/// How many layers a block sends on each side of each axis.
using Depths = PerAxis<ByAxis<std::array<std::int64_t, 2>>>;

/// What does not change in the life of an exchange.
struct Setting {
  Queue queue;
  Topology topology;
  IndexList axes;
  std::uint64_t serial;  ///< Tells it from the other exchanges of this process.
};

/// One halo of a run.
struct Listed {
  const detail::HaloFacts* halo;
  HaloName name;
  const Depths* depths;  ///< What `prepare` has learnt of a field, or null.
};

/// Remade for each run, in the room of the last one. So it allocates only to grow.
class Manifest {
 public:
  /// With an `op` the run reduces. Throws for what shows without planning. The halos need to live
  /// only until the run has started.
  void assign(const char* operation, const Setting& setting, const std::vector<Listed>& halos,
              std::optional<Op> op);

  /// Lets go of the arrays and the connections.
  void release() noexcept;
  /// The same without destroying their owners, for when Kokkos has stopped and taken the memory.
  void abandon() noexcept;

  /// What the neighbours are told.
  const Description& description() const noexcept { return description_; }
  /// Two runs have the same key if one plan serves both.
  const Bytes& key() const noexcept { return key_; }
  /// Each halo's array, followed by those of its walls.
  const std::vector<Location>& arrays() const noexcept { return arrays_; }

 private:
  /// The addresses that an array spans.
  struct Hull {
    const void* space;
    std::int64_t begin;
    std::int64_t end;
    std::size_t array;
  };

  void add(const Setting& setting, const Listed& listed, std::optional<Op> op);
  void add_connection(const Setting& setting, const detail::HaloFacts& halo, bool reduces);
  void add_array(const Queue& queue, const Descriptor& array, const char* name, bool is_written);
  void note_overlaps();

  Description description_;
  Bytes key_;
  std::vector<Location> arrays_;
  std::vector<Hull> hulls_;
  std::vector<std::array<std::size_t, 3>> overlaps_;
  std::vector<WallArray> wall_arrays_;
  std::vector<detail::AnyOwner> owners_;
  std::vector<std::shared_ptr<const void>> shared_owners_;
};

/// The axes that the communicator's dimensions divide in this halo.
inline const IndexList& axes_of(const detail::HaloFacts& halo, const Setting& setting) noexcept {
  return halo.axes.size() > 0 ? halo.axes : setting.axes;
}

/// Throws if `fill_halo`, or with an `op` `reduce_halo`, refuses the array or this rank's rules.
void check_halo(const Setting& setting, const detail::HaloFacts& halo, std::optional<Op> op);

/// Throws unless the queue reaches an array whose rank is sound.
Location locate(const Queue& queue, const Descriptor& array, const char* name, bool is_written);

/// Keeps a located array's handle valid, where the backend counts them.
std::shared_ptr<const void> retain(const Queue& queue, const Descriptor& array);

}  // namespace stridefill::mpi
