// What views.f90.in and front.f90.in need to read from gfortran's own descriptors.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "interop/fortran/binding/arrays.hpp"

namespace stridefill::fortran {

/// gfortran's own descriptor of an array, since version 8. Only `rank` of its `dim` exist.
struct NativeDescriptor {
  enum Category : signed char { integer = 1, logical, real, complex, derived, character };
  struct Dimension {
    std::ptrdiff_t stride;
    std::ptrdiff_t lower_bound;
    std::ptrdiff_t upper_bound;
  };

  void* base_addr;
  std::size_t offset;
  std::size_t elem_len;
  int version;
  unsigned char rank;
  Category category;
  short attribute;
  /// The bytes in which strides are counted. For a component, the size of the whole derived type.
  std::size_t span;
  Dimension dim[CFI_MAX_RANK];
};

namespace {

/// The code that gfortran would give the array in a C descriptor.
CFI_type_t code_of(const NativeDescriptor& a) noexcept {
  const auto code = [](std::size_t category, std::size_t kind) {
    return static_cast<CFI_type_t>(category + (kind << CFI_type_kind_shift));
  };
  switch (a.category) {
    case NativeDescriptor::integer:
      return code(CFI_type_Integer, a.elem_len);
    case NativeDescriptor::logical:
      return code(CFI_type_Logical, a.elem_len);
    case NativeDescriptor::real:
      return code(CFI_type_Real, a.elem_len);
    case NativeDescriptor::complex:
      return code(CFI_type_Complex, a.elem_len / 2);
    case NativeDescriptor::character:
      return CFI_type_char;
    case NativeDescriptor::derived:
      break;
  }
  return CFI_type_struct;
}

std::int64_t extent_of(const NativeDescriptor::Dimension& dim) noexcept {
  return std::max<std::int64_t>(dim.upper_bound - dim.lower_bound + 1, 0);
}

/// After `a = reshape(...)` or its like has allocated an array, gfortran leaves its span unset.
/// Such an array is dense, and begins where `malloc` aligns. If an array might be one, its span is
/// ignored, as gfortran itself ignores it in any procedure with an assumed-shape argument.
bool may_have_no_span(const NativeDescriptor& a) noexcept {
  std::int64_t size = 1;
  for (int axis = 0; axis < a.rank; ++axis) {
    if (a.dim[axis].stride != size) return false;
    size *= extent_of(a.dim[axis]);
  }
  const std::size_t bytes = static_cast<std::size_t>(size) * a.elem_len;
  const auto address = reinterpret_cast<std::uintptr_t>(a.base_addr);
  return bytes < alignof(std::max_align_t) || address % alignof(std::max_align_t) == 0;
}

/// With no axes yet.
Operand scalar_at(void* address, CFI_type_t code, std::size_t size) noexcept {
  Operand operand;
  operand.type = type_of(code, size);
  operand.array.memory.handle = address;
  operand.array.element = operand.type.element;
  return operand;
}

/// Of too high a rank, it keeps the number alone, for which it is refused later.
Operand operand_of(const NativeDescriptor& a) noexcept {
  Operand operand = scalar_at(a.base_addr, code_of(a), a.elem_len);
  operand.array.rank = a.rank;
  const auto span = static_cast<std::int64_t>(may_have_no_span(a) ? a.elem_len : a.span);
  for (int axis = 0; axis < std::min<int>(a.rank, max_rank); ++axis) {
    operand.array.extents[axis] = extent_of(a.dim[axis]);
    operand.array.byte_strides[axis] = a.dim[axis].stride * span;
  }
  return operand;
}

}  // namespace

extern "C" {

STRIDEFILL_API void stridefill_fortran_gfortran_span_(const NativeDescriptor* a,
                                                      std::size_t* span) {
  *span = a->span;
}

/// gfortran points a dummy pointer at the first component, whichever was named, and misplaces a
/// section of a pointer to a component. So every component is refused.
STRIDEFILL_API void stridefill_fortran_gfortran_view(PackedOperand* array, Argument a,
                                                     std::size_t element_size, std::size_t span,
                                                     Argument stat, Argument errmsg) {
  make_array("view", array, stat, errmsg, [&] {
    if (a != nullptr && a->rank > 0 && span != element_size) {
      refuse("a",
             "is a component or part of each element of an array, which gfortran passes with a "
             "wrong address; describe it with sf_host_array(c_loc(a(1)%x), mold, shape, strides)");
    }
    return to_view(a);
  });
}

STRIDEFILL_API void stridefill_fortran_gfortran_array_(PackedOperand* array,
                                                       const NativeDescriptor* a) {
  pack_operand(operand_of(*a), *array);
}

/// A `class(*)` array begins with its descriptor. Only here can its size be assumed.
STRIDEFILL_API void stridefill_fortran_gfortran_class_array_(PackedOperand* array,
                                                             const NativeDescriptor* a) {
  Operand operand = operand_of(*a);
  const int last = a->rank - 1;
  if (last < max_rank && a->dim[last].upper_bound == -1) {
    operand.array.extents[last] = assumed_size;
  }
  pack_operand(operand, *array);
}

/// An `sf_array` stays as it is.
STRIDEFILL_API void stridefill_fortran_gfortran_derived(PackedOperand* array, void* scalar,
                                                        std::size_t bytes) {
  if (bytes == sizeof(PackedOperand)) {
    *array = *static_cast<const PackedOperand*>(scalar);
  } else {
    pack_operand(scalar_at(scalar, CFI_type_struct, bytes), *array);
  }
}

}  // extern "C"
}  // namespace stridefill::fortran
