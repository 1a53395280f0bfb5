/// \file
/// Reads the arrays of a call. Whatever is wrong throws `BadArgument`, which calls the argument
/// `name`.
#pragma once

#include <cstdint>

#include <stridefill/view.hpp>

#include "outcome.hpp"
#include "types.hpp"

namespace stridefill::fortran {

/// An array or a scalar. Its axes are in Fortran's order, so dimension 1 is axis 0.
struct Operand {
  Descriptor array;
  Type type;

  View<void> view() const { return View<void>(array); }
  /// The address of element `i` of a scalar or a list in host memory.
  unsigned char* address(std::int64_t i = 0) const noexcept {
    return static_cast<unsigned char*>(array.memory.handle) + array.memory.byte_offset +
           i * array.byte_strides[0];
  }
};

/// The module's `sf_array`, which starts as all zeros.
struct PackedOperand {
  bool is_made;
  Operand operand;
};
static_assert(sizeof(PackedOperand) <= 48 * sizeof(std::int64_t), "enlarge it in types.f90");

/// A Fortran array or scalar of an intrinsic type, or what an `sf_array` describes.
STRIDEFILL_EXPORT Operand to_operand(const char* name, const Argument& argument);

/// Throws unless the operand is a scalar or a list that the host can read. Returns its length.
STRIDEFILL_EXPORT std::int64_t length_on_host(const char* name, const Operand& operand);

}  // namespace stridefill::fortran
