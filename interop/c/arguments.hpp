/// \file
/// Converts between the C interface's structs and their C++ counterparts. Nothing in a struct is
/// trusted: whatever is wrong throws `BadArgument`, which calls the argument `name`.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stridefill.h>
#include <stridefill/detail/call.hpp>

namespace stridefill::c {

View<void> to_view(const char* name, const stridefill_array* array);
Value to_value(const char* name, const stridefill_value* value);
Identity to_identity(const stridefill_identity* identity);
Unselected to_unselected(std::int32_t unselected);
IndexList to_widths(const std::int64_t* widths, std::size_t count);

/// Sets the fields of `array` that say where it lies.
void write_memory(const Memory& memory, stridefill_array* array);
/// Sets every field of `array` from a descriptor that bears no marks.
void write_array(const Descriptor& descriptor, stridefill_array* array);

}  // namespace stridefill::c
