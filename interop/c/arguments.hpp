/// \file
/// Converts between the C interface's structs and their C++ counterparts. Nothing in a struct is
/// trusted: whatever is wrong throws `BadArgument`, which calls the argument `name`.
/// What is exported also serves the C interface of `stridefill::mpi`.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stridefill.h>
#include <stridefill/stridefill.hpp>

namespace stridefill::c {

STRIDEFILL_EXPORT View<void> to_view(const char* name, const stridefill_array* array);
Value to_value(const char* name, const stridefill_value* value);
Identity to_identity(const stridefill_identity* identity);
Unselected to_unselected(std::int32_t unselected);
Order to_order(std::int32_t order);
Op to_op(std::int32_t op);
STRIDEFILL_EXPORT IndexList to_widths(const std::int64_t* widths, std::size_t count);
/// A null `boundary` skips every side.
STRIDEFILL_EXPORT Boundary to_boundary(const stridefill_boundary* boundary);

/// Sets the fields of `array` that say where it lies.
void write_memory(const Memory& memory, stridefill_array* array);
/// Sets every field of `array`.
void write_array(const Descriptor& descriptor, stridefill_array* array);

}  // namespace stridefill::c
