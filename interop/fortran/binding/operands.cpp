#include "operands.hpp"

#include <algorithm>
#include <cstring>
#include <string>

namespace stridefill::fortran {
namespace {

/// Tells an `sf_array` that was made by us from any other derived type of its size.
constexpr std::uint64_t packed_tag = 0x7366'5f61'7272'6179;

void check_intrinsic(const char* name, const Type& type) {
  // A derived type may have allocatable components, which a copy of its bits would corrupt.
  if (type.is_derived()) {
    refuse(name,
           "has a derived type; pass a component of an intrinsic type, or describe the memory at "
           "a type(c_ptr) with sf_device_array or sf_opencl_array");
  }
  if (type.code == CFI_type_cptr) {
    refuse(name, "is a type(c_ptr); describe the array with sf_device_array or sf_opencl_array");
  }
}

void check_usable(const char* name, const Operand& operand) {
  const int rank = operand.array.rank;
  if (rank > max_rank) refuse(name, "has rank " + std::to_string(rank) + ", more than 8");
  check_intrinsic(name, operand.type);
  if (rank > 0 && operand.array.extents[rank - 1] == assumed_size) {
    // gfortran gives a(5:3) this mark too, when it passes that as an array of assumed rank.
    refuse(name,
           "is an assumed-size array, or an empty section like a(5:3), which can look the same; "
           "pass a section with both bounds, as in a(:, i:max(n, i - 1))");
  }
}

bool is_derived_scalar(const CFI_cdesc_t& argument, std::size_t size) noexcept {
  return argument.type == CFI_type_struct && argument.rank == 0 && argument.elem_len == size &&
         argument.base_addr != nullptr;
}

Operand contents_of(const PackedOperand& packed) noexcept {
  Operand operand;
  std::memcpy(static_cast<void*>(&operand), &packed.words[1], sizeof(operand));
  return operand;
}

Value to_scalar(const char* name, const Type& from, const unsigned char* bytes, const Type& to) {
  static constexpr unsigned char zeros[max_element_size] = {};
  const bool is_number = from.element.type != ElementType::opaque && !from.is_logical;
  if (is_opaque_floating(to) && is_number && std::equal(bytes, bytes + from.element.size, zeros)) {
    return {to.element, zeros};
  }
  check_assignable(name, from, to);
  return {from.element, bytes};
}

}  // namespace

const void* derived_scalar_of_size(const CFI_cdesc_t& argument, std::size_t size) noexcept {
  if (is_derived_scalar(argument, size)) return argument.base_addr;
  if (!is_derived_scalar(argument, sizeof(PackedOperand))) return nullptr;
  const auto& packed = *static_cast<const PackedOperand*>(argument.base_addr);
  if (packed.words[0] != packed_tag) return nullptr;
  const Operand scalar = contents_of(packed);
  const bool fits = scalar.type.is_derived() && scalar.type.element.size == size;
  return fits && scalar.array.rank == 0 ? scalar.address() : nullptr;
}

Type intrinsic_type_of(const char* name, const CFI_cdesc_t& argument) {
  const Type type = type_of(argument.type, argument.elem_len);
  check_intrinsic(name, type);
  return type;
}

Operand to_operand(const char* name, const CFI_cdesc_t& argument) {
  if (is_derived_scalar(argument, sizeof(PackedOperand))) {
    return unpack_operand(name, *static_cast<const PackedOperand*>(argument.base_addr));
  }
  Operand operand;
  operand.type = type_of(argument.type, argument.elem_len);
  Descriptor& array = operand.array;
  array.memory.handle = argument.base_addr;
  array.element = operand.type.element;
  array.rank = static_cast<unsigned char>(argument.rank);
  for (int axis = 0; axis < std::min(array.rank, max_rank); ++axis) {
    // gfortran leaves the extent of an empty dimension negative.
    const CFI_index_t extent = argument.dim[axis].extent;
    const bool is_assumed = extent == assumed_size && axis == array.rank - 1;
    array.extents[axis] = extent >= 0 || is_assumed ? extent : 0;
    array.byte_strides[axis] = argument.dim[axis].sm;
  }
  check_usable(name, operand);
  return operand;
}

Operand unpack_operand(const char* name, const PackedOperand& packed) {
  if (packed.words[0] != packed_tag) {
    refuse(name, "was not made by sf_view, sf_device_array or their like, or that call failed");
  }
  Operand operand = contents_of(packed);
  check_usable(name, operand);
  return operand;
}

void pack_operand(const Operand& operand, PackedOperand& packed) noexcept {
  static_assert(sizeof(packed_tag) + sizeof(Operand) <= sizeof(PackedOperand));
  packed.words[0] = packed_tag;
  std::memcpy(&packed.words[1], &operand, sizeof(operand));
}

std::int64_t length_on_host(const char* name, const Operand& operand) {
  const Descriptor& array = operand.array;
  if (array.rank > 1) {
    refuse(name, "has rank " + std::to_string(array.rank) + " and must be a scalar or a list");
  }
  if (array.memory.kind != MemoryKind::host) refuse(name, "must be in host memory");
  const std::int64_t length = array.rank == 0 ? 1 : array.extents[0];
  if (length > 0 && array.memory.handle == nullptr) refuse(name, "is not allocated");
  return length;
}

Value to_value(const char* name, const Operand& value, const Type& to, bool has_channels) {
  const std::int64_t length = length_on_host(name, value);
  if (value.array.rank == 0) return to_scalar(name, value.type, value.address(), to);
  if (!has_channels) {
    refuse(name,
           "has rank 1 and must be a scalar; for a value for each channel, pass channel_dim too");
  }
  if (length == 0) refuse(name, "is empty; give a scalar, or a value for each channel");
  Value list = Value::no_channels();
  for (std::int64_t i = 0; i < length; ++i) {
    list.add_channel(to_scalar(name, value.type, value.address(i), to));
  }
  return list;
}

}  // namespace stridefill::fortran
