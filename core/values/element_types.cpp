#include "core/values/element_types.hpp"

#include <iterator>
#include <limits>

#include "core/interface/message.hpp"

namespace stridefill {
namespace {

using detail::type_facts;
using detail::TypeFacts;

constexpr bool rows_are_in_order() noexcept {
  for (std::size_t i = 0; i < std::size(type_facts); ++i) {
    if (static_cast<std::size_t>(type_facts[i].type) != i) return false;
  }
  return true;
}
static_assert(rows_are_in_order(), "type_facts must follow the order of ElementType");

const TypeFacts& checked_facts_of(const char* operation, ElementType type) {
  const auto index = static_cast<std::size_t>(type);
  if (index >= std::size(type_facts)) detail::refuse(operation, "unknown element type ", index);
  return type_facts[index];
}

/// Whether a real number of type `part` has a sign in the top bit of this byte.
constexpr bool holds_sign(const TypeFacts& part, std::size_t byte) noexcept {
  if (part.type == ElementType::long_double) {
    constexpr int digits = std::numeric_limits<long double>::digits;
    if (digits == 64) return byte == 9;       // x87: ten bytes, then padding.
    if (digits == 106) return byte % 8 == 7;  // POWER: the sum of two doubles.
  }
  return byte == part.size - 1;
}

struct SignBits {
  unsigned char of_type[std::size(type_facts)][2 * sizeof(long double)] = {};
};

constexpr SignBits make_sign_bits() noexcept {
  SignBits bits;
  for (const TypeFacts& facts : type_facts) {
    if (!detail::is_floating_or_complex(facts.type)) continue;
    const TypeFacts& part = detail::facts_of(facts.part);
    for (std::size_t byte = 0; byte < facts.size; ++byte) {
      if (!holds_sign(part, byte % part.size)) continue;
      bits.of_type[static_cast<std::size_t>(facts.type)][byte] = 0x80;
    }
  }
  return bits;
}

constexpr SignBits sign_bits = make_sign_bits();

}  // namespace

Element without_adl::element_of(ElementType type) {
  if (type == ElementType::opaque) {
    detail::refuse("element_of",
                   "an opaque type has no size of its own; write Element{type, size}");
  }
  return {type, checked_facts_of("element_of", type).size};
}

void detail::check_element(const char* operation, const Element& element) {
  const TypeFacts& type = checked_facts_of(operation, element.type);
  if (element.type != ElementType::opaque && element.size != type.size) {
    refuse(operation, "an element of ", type.name, " has ", type.size, " bytes, not ",
           element.size);
  }
  if (element.size < 1 || element.size > max_element_size) {
    refuse(operation, "an element has 1 to ", max_element_size, " bytes, not ", element.size);
  }
}

const unsigned char* detail::sign_bits_of(ElementType type) noexcept {
  if (!is_floating_or_complex(type)) return nullptr;
  return sign_bits.of_type[static_cast<std::size_t>(type)];
}

}  // namespace stridefill
