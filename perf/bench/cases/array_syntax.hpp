/// \file
/// Arrays written as text, such as `f64[516,516,516]F[2:514,2:514,2:514]`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <stridefill/element.hpp>

namespace perf {

using Index = std::int64_t;
using Indices = std::vector<Index>;

/// One axis of an allocation, and the indices `first + i * step`, `i < count`, taken from it.
struct Axis {
  Index extent = 1;
  Index first = 0;
  Index step = 1;
  Index count = 1;
  bool fixed = false;  ///< Taken at one index, so the view does not have this axis.
};

/// A slice of a dense allocation. An element is `channels` adjacent scalars.
struct Array {
  std::string text;
  std::string type;  ///< The scalar's name, such as "f64".
  stridefill::Element scalar;
  Index channels = 1;
  std::vector<Axis> axes;
  std::vector<std::size_t> order;  ///< The axes in memory, slowest first.

  Index element_size() const { return static_cast<Index>(scalar.size) * channels; }
  /// The number of elements in the allocation.
  Index allocated() const;
};

/// Reads `TYPE[xCHANNELS] [SHAPE] [ORDER] [[SLICES]]`. The result is not empty, and its allocation
/// has at most 2^60 bytes. Throws `std::invalid_argument` with a message that points at the
/// mistake.
Array parse_array(const std::string& text);

/// The text of an array: `type`, then `extents` in brackets, then `rest`.
std::string shaped(const std::string& type, const Indices& extents, const std::string& rest = "");

}  // namespace perf
