/// \file
/// What the procedures that make an `sf_array` have in common.
#pragma once

#include "operands.hpp"

namespace stridefill::fortran {

/// Sets `*array` to the operand that `make` returns. If that throws, it is an array that every
/// operation refuses.
template <class Make>
void make_array(const char* operation, PackedOperand* array, Argument stat, Argument errmsg,
                const Make& make) noexcept {
  PackedOperand result{};
  guarded(operation, stat, errmsg, [&] { pack_operand(make(), result); });
  *array = result;
}

/// The argument of `sf_view`, which is absent if it is a pointer to nothing.
Operand to_view(Argument a);

}  // namespace stridefill::fortran
