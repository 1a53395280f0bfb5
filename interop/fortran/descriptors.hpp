/// \file
/// Reads the Fortran compiler's descriptors. Whatever is wrong throws `std::invalid_argument`,
/// which calls the argument `name`.
#pragma once

#include <ISO_Fortran_binding.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include <stridefill.h>

namespace stridefill::fortran {

/// An array or a scalar, with what the C interface does not know of it.
struct Operand {
  stridefill_array array;
  CFI_type_t type;
  bool is_logical;
};

/// The module's `sf_array`: a tag and an `Operand`, with room for it to grow.
struct PackedOperand {
  std::array<std::uint64_t, 48> words;
};

struct Integers {
  std::array<std::int64_t, STRIDEFILL_MAX_RANK> values;
  std::size_t count;
};

/// A Fortran array or scalar, or an `sf_array`.
Operand to_operand(const char* name, const CFI_cdesc_t& descriptor);
/// A rank-0 operand of the descriptor's type, at no address.
Operand operand_like(const char* name, const CFI_cdesc_t& descriptor);
PackedOperand pack(const Operand& operand) noexcept;

/// Throws unless Fortran could assign the one to the other, and we can too.
void check_assignable(const char* name, const Operand& from, const Operand& to);
/// A scalar that is to be written into `destination`.
stridefill_value to_value(const char* name, const CFI_cdesc_t& scalar, const Operand& destination);

/// A list of integers of any kind. A scalar stands for `repeats` of itself.
Integers to_integers(const char* name, const CFI_cdesc_t& list, int repeats = 1);
/// An integer of any kind; 0 if absent.
std::int64_t to_integer(const char* name, const CFI_cdesc_t* scalar);
/// A logical of any kind; false if absent.
bool to_flag(const char* name, const CFI_cdesc_t* scalar);

}  // namespace stridefill::fortran
