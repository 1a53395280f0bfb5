#pragma once

#include <array>
#include <cstddef>

#include <stridefill/index_list.hpp>

namespace stridefill::mpi {

/// A standard container that takes a signed index, as the numbers of axes and sides are.
template <class List>
struct ByAxis : List {
  template <class Integer>
  constexpr auto& operator[](Integer i) noexcept {
    return List::operator[](static_cast<std::size_t>(i));
  }
  template <class Integer>
  constexpr const auto& operator[](Integer i) const noexcept {
    return List::operator[](static_cast<std::size_t>(i));
  }
};

/// One item for each axis that an array can have.
template <class T>
using PerAxis = ByAxis<std::array<T, max_rank>>;

}  // namespace stridefill::mpi
