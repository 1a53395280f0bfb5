#include "core/values/element_types.hpp"

#include <iterator>

#include "core/interface/message.hpp"

namespace stridefill {
namespace {

struct TypeFacts {
  const char* name;
  std::size_t size;
};

// In the order of ElementType.
constexpr TypeFacts facts[] = {
    {"opaque", 0},      {"bool", 1},         {"i8", 1},
    {"i16", 2},         {"i32", 4},          {"i64", 8},
    {"u8", 1},          {"u16", 2},          {"u32", 4},
    {"u64", 8},         {"f16", 2},          {"bf16", 2},
    {"f32", 4},         {"f64", 8},          {"long double", sizeof(long double)},
    {"complex f32", 8}, {"complex f64", 16}, {"complex long double", 2 * sizeof(long double)}};

const TypeFacts& facts_of(const char* operation, ElementType type) {
  const auto index = static_cast<std::size_t>(type);
  if (index >= std::size(facts)) detail::refuse(operation, "unknown element type ", index);
  return facts[index];
}

}  // namespace

Element element_of(ElementType type) {
  if (type == ElementType::opaque) {
    detail::refuse("element_of",
                   "an opaque type has no size of its own; write Element{type, size}");
  }
  return {type, facts_of("element_of", type).size};
}

void detail::check_element(const char* operation, const Element& element) {
  const TypeFacts& type = facts_of(operation, element.type);
  if (element.type != ElementType::opaque && element.size != type.size) {
    refuse(operation, "an element of ", type.name, " has ", type.size, " bytes, not ",
           element.size);
  }
  if (element.size < 1 || element.size > max_element_size) {
    refuse(operation, "an element has 1 to ", max_element_size, " bytes, not ", element.size);
  }
}

std::string detail::name_of(const Element& element) {
  if (element.type != ElementType::opaque) return facts_of("name_of", element.type).name;
  return concatenate("an opaque type of ", element.size, " bytes");
}

}  // namespace stridefill
