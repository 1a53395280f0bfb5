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
STRIDEFILL_EXPORT Widths to_widths(const Argument& widths, const Argument& high,
                                   const Descriptor& a);

/// Whether the argument is an `sf_side` or an `sf_boundary`.
inline bool is_rule(const Argument& argument) noexcept {
  const Category category = argument.category;
  return (category == Category::side || category == Category::boundary) && argument.rank == 0;
}

/// Gives `boundary`, which is new, the sides of such an argument for the array `a`.
STRIDEFILL_EXPORT void take_rule(const Argument& rule, const Operand& a, Boundary& boundary);

}  // namespace stridefill::fortran
