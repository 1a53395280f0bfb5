#include "operands.hpp"

#include <algorithm>
#include <string>

namespace stridefill::fortran {
namespace {

Operand to_fortran_array(const char* name, const Argument& argument) {
  const int rank = argument.rank;
  if (rank > max_rank) refuse(name, "has rank " + std::to_string(rank) + ", more than 8");
  if (rank > 0 && argument.extents[rank - 1] == -1) {
    // gfortran gives a(5:3) this mark too, when it passes that as an array of assumed rank.
    refuse(name,
           "is an assumed-size array, or an empty section like a(5:3), which can look the same; "
           "pass a section with both bounds, as in a(:, i:max(n, i - 1))");
  }
  if (argument.is_misplaced != 0) {
    refuse(name,
           "is a component or part of each element of an array, which gfortran passes here with a "
           "wrong address; to have it read, pass the copy (cells%x), or describe it with "
           "sf_host_array(c_loc(cells(1)%x), mold, shape, strides)");
  }
  Operand operand;
  operand.type = type_of(name, argument);
  Descriptor& array = operand.array;
  array.memory.handle = argument.address;
  array.element = operand.type.element;
  array.rank = rank;
  for (int axis = 0; axis < rank; ++axis) {
    array.extents[axis] = std::max<std::int64_t>(argument.extents[axis], 0);
    array.byte_strides[axis] = argument.byte_strides[axis];
  }
  return operand;
}

}  // namespace

Operand to_operand(const char* name, const Argument& argument) {
  // gfortran 12 takes `[integer ::]` for an absent argument, once it is handed to an optional one.
  static constexpr Argument no_integers{Category::integer, 4, /*rank=*/1, 0, nullptr, 4, {}, {}};
  if (!argument.is_present()) return to_fortran_array(name, no_integers);
  if (argument.category != Category::view || argument.rank != 0) {
    return to_fortran_array(name, argument);
  }
  const auto& packed = *static_cast<const PackedOperand*>(argument.address);
  if (!packed.is_made) {
    refuse(name, "was not made by sf_view, sf_device_array or their like, or that call failed");
  }
  return packed.operand;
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

}  // namespace stridefill::fortran
