#include "types.hpp"

#include <limits>

#include "outcome.hpp"

namespace stridefill::fortran {
namespace {

/// The standard gives a code to `logical(c_bool)` alone. gfortran adds one for every kind. flang
/// uses those of `int_least16_t` and its like, which it gives to no integer.
bool is_logical(CFI_type_t code) noexcept {
#ifdef CFI_type_Logical
  return (code & CFI_type_mask) == CFI_type_Logical;
#else
  constexpr bool least_are_apart = CFI_type_int_least32_t != CFI_type_int32_t;
  const bool is_least = code == CFI_type_int_least8_t || code == CFI_type_int_least16_t ||
                        code == CFI_type_int_least32_t || code == CFI_type_int_least64_t;
  return code == CFI_type_Bool || (least_are_apart && is_least);
#endif
}

ElementType unsigned_of_size(std::size_t size) noexcept {
  switch (size) {
    case 1:
      return ElementType::u8;
    case 2:
      return ElementType::u16;
    case 4:
      return ElementType::u32;
    case 8:
      return ElementType::u64;
    default:
      return ElementType::opaque;
  }
}

struct Number {
  CFI_type_t code;
  ElementType type;
};

[[maybe_unused]] constexpr int long_double_digits = std::numeric_limits<long double>::digits;

// On x86, gfortran tells the module only the size of a real, so `real(10)` arrives with the code of
// `real(16)`. Both are then opaque.
constexpr Number numbers[] = {
    {CFI_type_double, ElementType::f64},
    {CFI_type_float, ElementType::f32},
    {CFI_type_int32_t, ElementType::i32},
    {CFI_type_int64_t, ElementType::i64},
    {CFI_type_int16_t, ElementType::i16},
    {CFI_type_int8_t, ElementType::i8},
    {CFI_type_double_Complex, ElementType::complex_f64},
    {CFI_type_float_Complex, ElementType::complex_f32},
    {CFI_type_long_double, ElementType::long_double},
    {CFI_type_long_double_Complex, ElementType::complex_long_double},
#ifdef CFI_type_extended_double  // flang names each kind of real.
    {CFI_type_half_float, ElementType::f16},
    {CFI_type_bfloat, ElementType::bf16},
    {long_double_digits == 64 ? CFI_type_extended_double : CFI_type_long_double,
     ElementType::long_double},
    {long_double_digits == 64 ? CFI_type_extended_double_Complex : CFI_type_long_double_Complex,
     ElementType::complex_long_double},
#endif
};

ElementType number_of(CFI_type_t code) noexcept {
  for (const Number& number : numbers) {
    if (number.code == code) return number.type;
  }
  return ElementType::opaque;
}

}  // namespace

Type type_of(CFI_type_t code, std::size_t size) noexcept {
  const bool logical = is_logical(code);
  const ElementType type = logical ? unsigned_of_size(size) : number_of(code);
  return {{type, size}, code, logical};
}

bool has_doubtful_length([[maybe_unused]] const CFI_cdesc_t& argument) noexcept {
#ifdef CFI_type_Logical
  return argument.type == CFI_type_char && argument.rank == 0;
#else
  return false;
#endif
}

bool is_opaque_floating([[maybe_unused]] const Type& type) noexcept {
#ifdef CFI_type_float128
  return type.element.type == ElementType::opaque &&
         (type.code == CFI_type_float128 || type.code == CFI_type_float128_Complex);
#else
  return false;
#endif
}

void check_assignable(const char* name, const Type& from, const Type& to) {
  if (from.is_logical != to.is_logical) {
    refuse(name, from.is_logical ? "is logical, and a is not" : "is not logical, and a is");
  }
  const bool either_is_opaque =
      from.element.type == ElementType::opaque || to.element.type == ElementType::opaque;
  if (either_is_opaque && (from.code != to.code || from.element.size != to.element.size)) {
    refuse(name,
           "must have the type, kind and length of a, since characters and numbers of more than "
           "8 bytes are not converted; convert it yourself, as with real(x, kind(a))");
  }
}

void check_same_type(const char* name, const Type& type, const char* other_name,
                     const Type& other) {
  const bool both_are_opaque =
      type.element.type == ElementType::opaque && other.element.type == ElementType::opaque;
  if (both_are_opaque && (type.code != other.code || type.element.size != other.element.size)) {
    refuse(name, std::string("must have the type, kind and length of ") + other_name);
  }
}

}  // namespace stridefill::fortran
