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
  /// More would spare a longer cycle of arrays from being planned again, but would keep more arrays
  /// alive that their owner has dropped.
  static constexpr std::size_t most = 8;

  struct Binding {
    Memory memory;
    std::shared_ptr<const void> owner;
    std::shared_ptr<const void> retained;  ///< Its `cl_mem`, if it is one.
    std::uint64_t number;                  ///< From 1 on, and never used again.
  };

  Bindings(const Descriptor& first, std::shared_ptr<const void> owner);

  /// Throws unless `array` has the layout of the first one.
  void check_layout(const Descriptor& array) const;
  /// Makes the array at `memory` the current one, if it is remembered.
  bool recall(const Memory& memory) noexcept;
  /// Makes a new array the current one. Returns the number of the one that is forgotten for it, or
  /// 0.
  std::uint64_t remember(const Memory& memory, std::shared_ptr<const void> owner,
                         std::shared_ptr<const void> retained);
  bool is_full() const noexcept { return latest_.size() == most; }

  Binding& current() noexcept { return latest_.back(); }
  Descriptor current_array() const noexcept;

 private:
  Descriptor layout_;
  std::vector<Binding> latest_;  ///< The current one is the last.
  std::uint64_t count_ = 1;
};

}  // namespace stridefill::mpi
