/// \file
/// The arrays that a field has been bound to.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <stridefill/descriptor.hpp>

namespace stridefill::mpi {

/// A field's latest arrays, which share one layout.
class Bindings {
 public:
  /// More would spare a longer cycle of arrays an allocation at each step, but would keep more
  /// arrays alive that their owner has dropped.
  static constexpr std::size_t most = 8;

  struct Binding {
    Memory memory;
    std::shared_ptr<const void> owner;
    std::shared_ptr<const void> retained;  ///< Its `cl_mem`, if it is one.
    bool is_owning;                        ///< Whether `owner` really keeps it alive.
  };

  Bindings(const Descriptor& first, std::shared_ptr<const void> owner, bool is_owning);

  /// Throws unless `array` has the layout of the first one.
  void check_layout(const Descriptor& array) const;
  /// Makes the array at `memory` the current one, if it is remembered.
  bool recall(const Memory& memory) noexcept;
  /// Makes a new array the current one, and forgets the oldest if need be.
  void remember(Binding binding);
  bool is_full() const noexcept { return latest_.size() == most; }

  Binding& current() noexcept { return latest_.back(); }

 private:
  Descriptor layout_;
  std::vector<Binding> latest_;  ///< The current one is the last.
};

}  // namespace stridefill::mpi
