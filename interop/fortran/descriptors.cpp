#include "descriptors.hpp"

#include <cstring>
#include <stdexcept>
#include <string>

namespace stridefill::fortran {
namespace {

/// Tells an `sf_array` that was made by us from any other derived type of its size.
constexpr std::uint64_t packed_tag = 0x7366'5f61'7272'6179;

[[noreturn]] void refuse(const char* name, const std::string& reason) {
  throw std::invalid_argument(std::string(name) + " " + reason);
}

/// The standard gives a code to `logical(c_bool)` alone; gfortran gives one to every kind.
bool is_logical(CFI_type_t type) noexcept {
#ifdef CFI_type_Logical
  return (type & CFI_type_mask) == CFI_type_Logical;
#else
  return type == CFI_type_Bool;
#endif
}

/// Logicals become unsigned integers, which Fortran's own are not. Intrinsic types that C lacks
/// become opaque.
std::int32_t element_type(const CFI_cdesc_t& descriptor) noexcept {
  if (is_logical(descriptor.type)) {
    switch (descriptor.elem_len) {
      case 1:
        return STRIDEFILL_U8;
      case 2:
        return STRIDEFILL_U16;
      case 4:
        return STRIDEFILL_U32;
      case 8:
        return STRIDEFILL_U64;
      default:
        return STRIDEFILL_OPAQUE;
    }
  }
  struct Known {
    CFI_type_t code;
    std::int32_t type;
  };
  static constexpr Known known[] = {{CFI_type_double, STRIDEFILL_F64},
                                    {CFI_type_float, STRIDEFILL_F32},
                                    {CFI_type_int32_t, STRIDEFILL_I32},
                                    {CFI_type_int64_t, STRIDEFILL_I64},
                                    {CFI_type_int16_t, STRIDEFILL_I16},
                                    {CFI_type_int8_t, STRIDEFILL_I8},
                                    {CFI_type_double_Complex, STRIDEFILL_COMPLEX_F64},
                                    {CFI_type_float_Complex, STRIDEFILL_COMPLEX_F32},
                                    {CFI_type_long_double, STRIDEFILL_LONG_DOUBLE},
                                    {CFI_type_long_double_Complex, STRIDEFILL_COMPLEX_LONG_DOUBLE}};
  for (const Known& entry : known) {
    if (entry.code == descriptor.type) return entry.type;
  }
  return STRIDEFILL_OPAQUE;
}

Operand unpack(const char* name, const CFI_cdesc_t& descriptor) {
  const auto* packed = static_cast<const PackedOperand*>(descriptor.base_addr);
  if (packed == nullptr || packed->words[0] != packed_tag) {
    refuse(name, "was not made by sf_device_array or sf_opencl_array");
  }
  Operand operand{};
  std::memcpy(&operand, &packed->words[1], sizeof(operand));
  return operand;
}

void check_scalar(const char* name, const CFI_cdesc_t& descriptor) {
  if (descriptor.rank != 0) {
    refuse(name, "has rank " + std::to_string(descriptor.rank) + " and must be a scalar");
  }
  if (descriptor.base_addr == nullptr) refuse(name, "is not allocated");
}

/// An integer or a logical of 1, 2, 4 or 8 bytes.
std::int64_t read_integer(const void* address, std::size_t size) noexcept {
  switch (size) {
    case 1:
      return *static_cast<const std::int8_t*>(address);
    case 2:
      return *static_cast<const std::int16_t*>(address);
    case 4:
      return *static_cast<const std::int32_t*>(address);
    default:
      return *static_cast<const std::int64_t*>(address);
  }
}

}  // namespace

Operand operand_like(const char* name, const CFI_cdesc_t& descriptor) {
  // A derived type may have allocatable components, which a copy of its bits would corrupt.
  if (descriptor.type == CFI_type_struct || descriptor.type == CFI_type_other) {
    refuse(name, "has a derived type; only intrinsic types are supported");
  }
  if (descriptor.type == CFI_type_cptr) {
    refuse(name, "is a type(c_ptr); describe the array with sf_device_array or sf_opencl_array");
  }
  Operand operand{{}, descriptor.type, is_logical(descriptor.type)};
  operand.array.struct_size = sizeof(stridefill_array);
  operand.array.type = element_type(descriptor);
  operand.array.element_size = descriptor.elem_len;
  operand.array.stride_unit = STRIDEFILL_STRIDES_BYTES;
  return operand;
}

Operand to_operand(const char* name, const CFI_cdesc_t& descriptor) {
  if (descriptor.type == CFI_type_struct && descriptor.rank == 0 &&
      descriptor.elem_len == sizeof(PackedOperand)) {
    return unpack(name, descriptor);
  }
  if (descriptor.rank > STRIDEFILL_MAX_RANK) {
    refuse(name, "has rank " + std::to_string(descriptor.rank) + ", more than 8");
  }
  Operand operand = operand_like(name, descriptor);
  operand.array.data = descriptor.base_addr;
  operand.array.rank = static_cast<unsigned char>(descriptor.rank);
  for (int axis = 0; axis < descriptor.rank; ++axis) {
    const CFI_index_t extent = descriptor.dim[axis].extent;
    // gfortran leaves an empty dimension's extent negative, so it gives a(5:3) this mark too.
    if (extent == -1 && axis == descriptor.rank - 1) {
      refuse(name,
             "is an assumed-size array, or an empty section like a(5:3), which looks the same; "
             "pass a section with both bounds, as in a(:, i:max(n, i - 1))");
    }
    operand.array.extents[axis] = extent < 0 ? 0 : extent;
    operand.array.strides[axis] = descriptor.dim[axis].sm;
  }
  return operand;
}

PackedOperand pack(const Operand& operand) noexcept {
  static_assert(sizeof(packed_tag) + sizeof(Operand) <= sizeof(PackedOperand));
  PackedOperand packed{{packed_tag}};
  std::memcpy(&packed.words[1], &operand, sizeof(operand));
  return packed;
}

void check_assignable(const char* name, const Operand& from, const Operand& to) {
  if (from.is_logical != to.is_logical) {
    refuse(name, from.is_logical ? "is logical, and a is not" : "is not logical, and a is");
  }
  const bool either_is_opaque =
      from.array.type == STRIDEFILL_OPAQUE || to.array.type == STRIDEFILL_OPAQUE;
  if (either_is_opaque &&
      (from.type != to.type || from.array.element_size != to.array.element_size)) {
    refuse(name, "must have the type, kind and length of a: only C's numeric types are converted");
  }
}

stridefill_value to_value(const char* name, const CFI_cdesc_t& scalar, const Operand& destination) {
  check_scalar(name, scalar);
  const Operand operand = operand_like(name, scalar);
  check_assignable(name, operand, destination);
  stridefill_value value{};
  value.struct_size = sizeof(value);
  value.data = scalar.base_addr;
  value.type = operand.array.type;
  value.element_size = scalar.elem_len;
  return value;
}

Integers to_integers(const char* name, const CFI_cdesc_t& list, int repeats) {
  const stridefill_array array = to_operand(name, list).array;
  const std::int64_t count = array.rank == 0 ? repeats : array.extents[0];
  if (array.type < STRIDEFILL_I8 || array.type > STRIDEFILL_I64 || array.rank > 1 ||
      array.memory != STRIDEFILL_MEMORY_HOST || count > STRIDEFILL_MAX_RANK) {
    refuse(name, "must be an integer, or a list of at most 8 integers");
  }
  if (count != 0 && array.data == nullptr) refuse(name, "is not allocated");
  Integers integers{{}, static_cast<std::size_t>(count)};
  for (std::int64_t i = 0; i < count; ++i) {
    integers.values[static_cast<std::size_t>(i)] =
        read_integer(static_cast<const char*>(array.data) + i * array.strides[0], list.elem_len);
  }
  return integers;
}

std::int64_t to_integer(const char* name, const CFI_cdesc_t* scalar) {
  if (scalar == nullptr) return 0;
  check_scalar(name, *scalar);
  return to_integers(name, *scalar).values[0];
}

bool to_flag(const char* name, const CFI_cdesc_t* scalar) {
  if (scalar == nullptr) return false;
  check_scalar(name, *scalar);
  if (!is_logical(scalar->type)) refuse(name, "must be logical");
  return read_integer(scalar->base_addr, scalar->elem_len) != 0;
}

}  // namespace stridefill::fortran
