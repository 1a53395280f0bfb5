/// \file
/// Reads the arrays and values of a call. Whatever is wrong throws `BadArgument`, which calls the
/// argument `name`.
#pragma once

#include <array>
#include <cstdint>

#include <stridefill/value.hpp>
#include <stridefill/view.hpp>

#include "outcome.hpp"
#include "types.hpp"

namespace stridefill::fortran {

/// The last extent of an array such as `a(n, *)`.
inline constexpr std::int64_t assumed_size = -1;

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

/// The module's `sf_array`: a tag and an `Operand`, with room for it to grow.
struct PackedOperand {
  std::array<std::uint64_t, 48> words;
};

/// The address of the argument if it is a scalar of a derived type of `size` bytes, or an
/// `sf_array` that describes one. Otherwise null.
const void* derived_scalar_of_size(const CFI_cdesc_t& argument, std::size_t size) noexcept;

/// A Fortran array or scalar of an intrinsic type, or what an `sf_array` describes.
STRIDEFILL_EXPORT Operand to_operand(const char* name, const CFI_cdesc_t& argument);
STRIDEFILL_EXPORT Operand unpack_operand(const char* name, const PackedOperand& packed);
void pack_operand(const Operand& operand, PackedOperand& packed) noexcept;
/// The argument's type, unless it is a derived one. Its shape does not matter.
Type intrinsic_type_of(const char* name, const CFI_cdesc_t& argument);

/// Throws unless the operand is a scalar or a list that the host can read. Returns its length.
STRIDEFILL_EXPORT std::int64_t length_on_host(const char* name, const Operand& operand);

/// A scalar that is to be written into elements of type `to`, or a list with one for each channel.
Value to_value(const char* name, const Operand& value, const Type& to, bool has_channels);

}  // namespace stridefill::fortran
