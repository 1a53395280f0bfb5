#include "arguments.hpp"

#include <algorithm>
#include <iterator>
#include <string>

#include <stridefill/error.hpp>

#include "status.hpp"

namespace stridefill::c {
namespace {

// The C constants follow the order of the C++ enumerations.
static_assert(STRIDEFILL_MAX_RANK == max_rank);
static_assert(STRIDEFILL_COMPLEX_LONG_DOUBLE - STRIDEFILL_OPAQUE ==
              static_cast<int>(ElementType::complex_long_double));
static_assert(STRIDEFILL_MEMORY_OPENCL == static_cast<int>(MemoryKind::opencl));
static_assert(STRIDEFILL_STRIDES_BYTES == static_cast<int>(Strides::Unit::bytes));
static_assert(STRIDEFILL_PART_LOWER == static_cast<int>(Part::lower));
static_assert(STRIDEFILL_UNSELECTED_ZERO == static_cast<int>(Unselected::zero));

/// No struct will grow to this, so a larger `struct_size` was never set.
constexpr std::size_t max_struct_size = 1024;

[[noreturn]] void refuse(const char* name, const std::string& reason) {
  throw BadArgument(std::string(name) + " " + reason);
}

/// A struct from a newer header is taken if it leaves all that we do not know at its default.
/// When a field is added, structs of the older sizes must be accepted here, and padded with zeros.
template <class Struct>
Struct& sized(const char* name, Struct* pointer) {
  const std::size_t size = required(name, pointer).struct_size;
  if (size < sizeof(Struct) || size > max_struct_size) {
    refuse(name, "has struct_size " + std::to_string(size) + "; set it to the struct's sizeof, " +
                     std::to_string(sizeof(Struct)));
  }
  const auto* bytes = reinterpret_cast<const unsigned char*>(pointer);
  if (std::any_of(bytes + sizeof(Struct), bytes + size, [](unsigned char b) { return b != 0; })) {
    refuse(name, "sets a field that this version of the library does not know");
  }
  return *pointer;
}

/// The enumerator for a C constant from `first` to `last`.
template <class Enum>
Enum to_enum(const char* name, const char* field, std::int32_t constant, std::int32_t first,
             std::int32_t last) {
  if (constant < first || constant > last) {
    refuse(name, "has unknown " + std::string(field) + " " + std::to_string(constant));
  }
  return static_cast<Enum>(constant - first);
}

Element to_element(const char* name, std::int32_t constant, std::size_t opaque_size) {
  const auto type = to_enum<ElementType>(name, "type", constant, STRIDEFILL_OPAQUE,
                                         STRIDEFILL_COMPLEX_LONG_DOUBLE);
  if (type != ElementType::opaque) return element_of(type);
  if (opaque_size == 0 || opaque_size > max_element_size) {
    refuse(name, "has element_size " + std::to_string(opaque_size) +
                     "; an opaque element has 1 to " + std::to_string(max_element_size) + " bytes");
  }
  return {type, opaque_size};
}

Strides to_strides(const char* name, const stridefill_array& array) {
  Strides strides;
  strides.unit = to_enum<Strides::Unit>(name, "stride_unit", array.stride_unit,
                                        STRIDEFILL_STRIDES_NONE, STRIDEFILL_STRIDES_BYTES);
  if (strides.unit != Strides::Unit::row_major) {
    strides.values = IndexList(std::data(array.strides), static_cast<std::size_t>(array.rank));
  } else if (std::any_of(std::begin(array.strides), std::begin(array.strides) + array.rank,
                         [](std::int64_t stride) { return stride != 0; })) {
    refuse(name,
           "has strides but no stride_unit; set it to STRIDEFILL_STRIDES_ELEMENTS or "
           "STRIDEFILL_STRIDES_BYTES");
  }
  return strides;
}

}  // namespace

View<void> to_view(const char* name, const stridefill_array* array) {
  const stridefill_array& given = sized(name, array);
  if (given.rank < 0 || given.rank > max_rank) {
    refuse(name,
           "has rank " + std::to_string(given.rank) + ", outside 0 to " + std::to_string(max_rank));
  }
  const auto rank = static_cast<std::size_t>(given.rank);
  const auto kind = to_enum<MemoryKind>(name, "memory", given.memory, STRIDEFILL_MEMORY_HOST,
                                        STRIDEFILL_MEMORY_OPENCL);
  try {
    View<void> result = untyped_view({kind, given.data, given.byte_offset},
                                     to_element(name, given.type, given.element_size),
                                     {std::data(given.extents), rank}, to_strides(name, given));
    if (given.has_channels != 0) result = channels(result, given.channel_axis);
    if (given.inverted != 0) result = inverted(result);
    if (given.has_along != 0) result = along(result, {std::data(given.along), rank});
    return result;
  } catch (const Error& error) {
    refuse(name, std::string("is refused by ") + error.what());
  }
}

Value to_value(const char* name, const stridefill_value* value) {
  const stridefill_value& given = sized(name, value);
  const Element element = to_element(name, given.type, given.element_size);
  if (given.data == nullptr) refuse(name, "has null data");
  if (given.channels > max_element_size) {
    refuse(name, "has " + std::to_string(given.channels) + " channels, more than " +
                     std::to_string(max_element_size));
  }
  Value result = given.channels == 0 ? Value(element, given.data) : Value::no_channels();
  for (std::size_t i = 0; i < given.channels; ++i) {
    result.add_channel(Value(element, static_cast<const char*>(given.data) + i * element.size));
  }
  return given.saturate != 0 ? result.saturated() : result;
}

Identity to_identity(const stridefill_identity* identity) {
  Identity result;
  if (identity == nullptr) return result;
  const stridefill_identity& given = sized("identity", identity);
  if (given.diagonal != nullptr) result.diagonal(to_value("diagonal", given.diagonal));
  if (given.off_diagonal != nullptr) {
    result.off_diagonal(to_value("off_diagonal", given.off_diagonal));
  }
  if (given.has_axes != 0) result.axes(given.row_axis, given.column_axis);
  return result.offset(given.offset)
      .part(to_enum<Part>("identity", "part", given.part, STRIDEFILL_PART_FULL,
                          STRIDEFILL_PART_LOWER));
}

Unselected to_unselected(std::int32_t unselected) {
  return to_enum<Unselected>("unselected", "value", unselected, STRIDEFILL_UNSELECTED_KEEP,
                             STRIDEFILL_UNSELECTED_ZERO);
}

IndexList to_widths(const std::int64_t* widths, std::size_t count) {
  if (count > max_rank) {
    refuse("count", "is " + std::to_string(count) + ", more than the largest rank, " +
                        std::to_string(max_rank));
  }
  if (count != 0) required("low", widths);
  return {widths, count};
}

void write_memory(const Memory& memory, stridefill_array* array) {
  stridefill_array& result = sized("array", array);
  result.data = memory.handle;
  result.byte_offset = memory.byte_offset;
  result.memory = static_cast<std::int32_t>(memory.kind);
}

void write_array(const Descriptor& descriptor, stridefill_array* array) {
  stridefill_array result{};
  result.struct_size = sized("array", array).struct_size;
  result.element_size = descriptor.element.size;
  result.type = STRIDEFILL_OPAQUE + static_cast<std::int32_t>(descriptor.element.type);
  result.rank = descriptor.rank;
  result.stride_unit = STRIDEFILL_STRIDES_BYTES;
  std::copy_n(std::begin(descriptor.extents), max_rank, std::begin(result.extents));
  std::copy_n(std::begin(descriptor.byte_strides), max_rank, std::begin(result.strides));
  *array = result;
  write_memory(descriptor.memory, array);
}

}  // namespace stridefill::c
