#include "rule.hpp"

#include <algorithm>

#include <stridefill/stridefill.hpp>

#include "errors.hpp"

namespace stridefill::mpi {
namespace {

using std::size_t;

bool all_are(const Signs& signs, std::uint8_t sign) {
  return std::all_of(signs.begin(), signs.end(), [&](std::uint8_t s) { return s == sign; });
}

Value constant_of(const Rule& rule, const Element& element) {
  if (rule.constant.size() == element.size) return {element, rule.constant.data()};
  Value value = Value::no_channels();
  for (size_t at = 0; at < rule.constant.size(); at += element.size) {
    value.add_channel(Value(element, &rule.constant[at]));
  }
  return value;
}

Side with_signs(const Side& side, const Signs& signs) {
  if (signs.empty()) return side;
  if (all_are(signs, 1)) return side.negating();
  std::vector<size_t> channels;
  for (size_t channel = 0; channel < signs.size(); ++channel) {
    if (signs[channel] != 0) channels.push_back(channel);
  }
  return side.negating(channels);
}

}  // namespace

Signs combined(const Signs& first, const Signs& second) {
  if (first.empty()) return second;
  Signs signs = first;
  for (size_t channel = 0; channel < second.size(); ++channel) signs[channel] ^= second[channel];
  return all_are(signs, 0) ? Signs() : signs;
}

Rule to_rule(const Side& side, const Element& element, std::int64_t channels) {
  if (side.computes() || (side.value() != nullptr && side.value()->array() != nullptr)) {
    refuse_field(
        "an exchange takes no rule that computes or has an array; skip that side here, and ",
        "on the ranks that have it call fill_halo after the run");
  }
  Rule rule;
  rule.kind = side.kind();
  if (side.negates()) {
    constexpr std::int64_t per_word = 64;
    for (std::int64_t channel = 0; channel < channels; ++channel) {
      const std::int64_t bit = channel % per_word;
      const std::uint64_t word = side.negated_channels().channels_from(channel - bit);
      rule.negated.push_back(static_cast<std::uint8_t>((word >> bit) & 1U));
    }
  }
  if (const SideValue* value = side.value()) {
    unsigned char bytes[max_element_size];
    const auto count = static_cast<size_t>(std::max(value->encode(element, bytes), 1));
    rule.constant.assign(bytes, bytes + count * element.size);
  }
  return rule;
}

Side to_side(const Rule& rule, const Element& element) {
  switch (rule.kind) {
    case Side::Kind::skip:
    case Side::Kind::dirichlet:
    case Side::Kind::neumann:
      break;
    case Side::Kind::constant:
      return Side::constant(constant_of(rule, element));
    case Side::Kind::nearest:
      return with_signs(Side::nearest(), rule.negated);
    case Side::Kind::mirror:
      return with_signs(Side::mirror(), rule.negated);
    case Side::Kind::reflect:
      return with_signs(Side::reflect(), rule.negated);
    case Side::Kind::periodic:
      return with_signs(Side::periodic(), rule.negated);
  }
  return Side::skip();
}

Rule with_negated_constant(Rule rule, const Signs& signs, const Element& element) {
  if (rule.kind != Side::Kind::constant || signs.empty()) return rule;
  if (rule.constant.size() == element.size && !all_are(signs, 1)) {
    const std::vector<unsigned char> scalar = rule.constant;
    for (size_t channel = 1; channel < signs.size(); ++channel) {
      rule.constant.insert(rule.constant.end(), scalar.begin(), scalar.end());
    }
  }
  for (size_t channel = 0; channel < rule.constant.size() / element.size; ++channel) {
    if (signs[channel] == 0) continue;
    const View<void> scalar =
        untyped_view({MemoryKind::host, &rule.constant[channel * element.size]}, element, {});
    copy(host_queue(), scalar, negated(scalar));
  }
  return rule;
}

}  // namespace stridefill::mpi
