/// \file
/// Reads the value that a call writes.
#pragma once

#include <stridefill/value.hpp>

#include "operands.hpp"

namespace stridefill::fortran {

/// A scalar that is to be written into elements of type `to`, or a list with one for each channel.
/// Throws `BadArgument`, which calls it `name`, unless Fortran could assign it and the library can.
Value to_value(const char* name, const Operand& value, const Type& to, bool has_channels);

}  // namespace stridefill::fortran
