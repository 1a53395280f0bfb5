#include "types.hpp"

#include <limits>

#include "outcome.hpp"

namespace stridefill::fortran {
namespace {

constexpr int long_double_digits = std::numeric_limits<long double>::digits;
constexpr int long_double_kind = long_double_digits == 64 ? 10 : sizeof(long double);

struct Number {
  Category category;
  int kind;
  ElementType type;
};

constexpr Number numbers[] = {
    {Category::real, 8, ElementType::f64},
    {Category::integer, 4, ElementType::i32},
    {Category::real, 4, ElementType::f32},
    {Category::logical, 4, ElementType::u32},
    {Category::integer, 8, ElementType::i64},
    {Category::integer, 2, ElementType::i16},
    {Category::integer, 1, ElementType::i8},
    {Category::logical, 8, ElementType::u64},
    {Category::logical, 2, ElementType::u16},
    {Category::logical, 1, ElementType::u8},
    {Category::complex, 8, ElementType::complex_f64},
    {Category::complex, 4, ElementType::complex_f32},
    {Category::real, 2, ElementType::f16},
    {Category::real, 3, ElementType::bf16},
    {Category::real, long_double_kind, ElementType::long_double},
    {Category::complex, long_double_kind, ElementType::complex_long_double}};

}  // namespace

Type type_of(const char* name, const Argument& argument) {
  // A derived type may have allocatable components, which a copy of its bits would corrupt.
  if (argument.category > Category::character) {
    refuse(name,
           "has a derived type; pass a component of an intrinsic type, a queue as queue=, or the "
           "memory at a type(c_ptr) through sf_device_array or sf_opencl_array");
  }
  const auto size = static_cast<std::size_t>(argument.element_size);
  for (const Number& number : numbers) {
    if (number.category == argument.category && number.kind == argument.kind) {
      return {{number.type, size}, argument.category, argument.kind};
    }
  }
  return {{ElementType::opaque, size}, argument.category, argument.kind};
}

std::string name_of(const Type& type) {
  const std::string kind = std::to_string(type.kind);
  if (type.category != Category::character) {
    constexpr const char* names[] = {"", "integer(", "logical(", "real(", "complex("};
    return names[static_cast<int>(type.category)] + kind + ")";
  }
  const std::size_t length = type.element.size / static_cast<std::size_t>(type.kind);
  return "character(len=" + std::to_string(length) + (type.kind == 1 ? "" : ", kind=" + kind) + ")";
}

}  // namespace stridefill::fortran
