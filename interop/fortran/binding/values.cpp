#include "values.hpp"

#include <cstring>
#include <string>

#include "options.hpp"

namespace stridefill::fortran {
namespace {

[[noreturn]] void refuse_type(const char* name, const Type& from, const Type& to) {
  refuse(name,
         "is " + name_of(from) + ", and a is " + name_of(to) + "; give a value of the type of a");
}

/// The compiler's `.true.` is 1, or -1 as in ifx. Either keeps its value in another kind.
Value to_logical(std::int64_t truth, const Type& to) {
  unsigned char bytes[sizeof(truth)];
  store_integer(bytes, to.element.size, truth);
  return {to.element, bytes};
}

#ifdef __SIZEOF_FLOAT128__
/// `real(16)` where that is not `long double`. The library sees only opaque bytes in it.
__extension__ using Quad = __float128;

bool is_quad(const Type& type) noexcept {
  const bool is_floating = type.category == Category::real || type.category == Category::complex;
  return is_floating && type.kind == 16 && type.is_opaque();
}

template <class Real>
Value rounded(const Quad (&parts)[2], bool is_complex) {
  const auto real = static_cast<Real>(parts[0]);
  return is_complex ? Value(std::complex<Real>(real, static_cast<Real>(parts[1]))) : Value(real);
}

/// One of the two types is a quad, and the other is a quad or a number of the library's.
Value through_quad(const char* name, const Type& from, const void* bytes, const Type& to) {
  const bool is_complex = from.category == Category::complex;
  if (is_complex && to.category != Category::complex) refuse_type(name, from, to);
  Quad parts[2] = {};
  if (is_quad(from)) {
    std::memcpy(parts, bytes, from.element.size);
  } else {
    long double exact[max_element_size / sizeof(long double)];
    Value(from.element, bytes).encode(element_of(ElementType::complex_long_double), exact);
    parts[0] = exact[0];
    parts[1] = exact[1];
  }
  if (is_quad(to)) return {to.element, parts};
  if (to.is_integer() && static_cast<long double>(parts[0]) != parts[0]) {
    refuse(name,
           "is no number that " + name_of(to) + " holds exactly; round it first, as with nint");
  }
  if (!to.is_integer() && to.kind == 4) return rounded<float>(parts, is_complex);
  if (!to.is_integer() && to.kind == 8) return rounded<double>(parts, is_complex);
  return rounded<long double>(parts, is_complex);
}
#endif

Value to_scalar(const char* name, const Operand& value, std::int64_t i, const Type& to) {
  const Type& from = value.type;
  if (from == to) return {from.element, value.address(i)};
  if (from.is_logical() && to.is_logical()) return to_logical(integer_at(value, i), to);
  if (from.is_logical() || to.is_logical()) refuse_type(name, from, to);
  if (!from.is_opaque() && !to.is_opaque()) return {from.element, value.address(i)};
#ifdef __SIZEOF_FLOAT128__
  if ((is_quad(from) || !from.is_opaque()) && (is_quad(to) || !to.is_opaque())) {
    return through_quad(name, from, value.address(i), to);
  }
#endif
  refuse_type(name, from, to);
}

}  // namespace

Value to_value(const char* name, const Operand& value, const Type& to, bool has_channels) {
  const std::int64_t length = length_on_host(name, value);
  if (value.array.rank == 0) return to_scalar(name, value, 0, to);
  if (!has_channels) {
    refuse(name,
           "has rank 1 and must be a scalar; for a value for each channel, pass channel_dim too");
  }
  if (length == 0) refuse(name, "is empty; give a scalar, or a value for each channel");
  Value list = Value::no_channels();
  for (std::int64_t i = 0; i < length; ++i) list.add_channel(to_scalar(name, value, i, to));
  return list;
}

}  // namespace stridefill::fortran
