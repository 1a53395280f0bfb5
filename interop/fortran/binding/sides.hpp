/// \file
/// Reads the widths and rules of a halo.
#pragma once

#include <stridefill/boundary.hpp>
#include <stridefill/index_list.hpp>

#include "operands.hpp"

namespace stridefill::fortran {

struct Widths {
  IndexList low;
  IndexList high;
};

/// The arguments `widths` and `high` for the array `a`.
STRIDEFILL_EXPORT Widths to_widths(const CFI_cdesc_t& widths, Argument high, const Descriptor& a);

/// Whether the argument is an `sf_side` or an `sf_boundary`.
STRIDEFILL_EXPORT bool is_rule(const CFI_cdesc_t& argument) noexcept;

/// Gives `boundary`, which is new, the sides of such an argument for the array `a`.
STRIDEFILL_EXPORT void take_rule(const CFI_cdesc_t& rule, const Operand& a, Boundary& boundary);

}  // namespace stridefill::fortran
