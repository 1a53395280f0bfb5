#include "rule.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <numeric>

namespace stridefill::mpi {
namespace {

using std::int64_t;
using std::size_t;

void describe_channels(const detail::ChannelSet& set, Bytes& bytes) {
  put(bytes, set.all ? -1 : set.is_empty() ? 0 : 1);
  if (set.all || set.is_empty()) return;
  put(bytes, set.first_listed);
  put(bytes, set.later.size());
  for (const int64_t channel : set.later) put(bytes, channel);
}

Channels read_channels(Reader& reader, int64_t channels) {
  Channels list;
  const int64_t form = reader.next();
  if (form < 0) {
    list.resize(static_cast<size_t>(channels));
    std::iota(list.begin(), list.end(), 0);
  } else if (form > 0) {
    int64_t channel = 0;
    for (auto bits = reader.next<std::uint64_t>(); bits != 0; bits >>= 1U, ++channel) {
      if ((bits & 1U) != 0) list.push_back(channel);
    }
    for (int64_t later = reader.next(); later > 0; --later) list.push_back(reader.next());
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
  return list;
}

SideValue value_of(const Rule& rule, const Element& element, int64_t channels,
                   const unsigned char* values, const Descriptor* array) {
  if (rule.source == Rule::Source::array) return View<void>(*array);
  const unsigned char* bytes = values + rule.value.first;
  if (rule.source == Rule::Source::scalar) return Value(element, bytes);
  Value value = Value::no_channels();
  for (int64_t channel = 0; channel < channels; ++channel, bytes += element.size) {
    value.add_channel(Value(element, bytes));
  }
  return value;
}

}  // namespace

Channels combined(const Channels& first, const Channels& second) {
  Channels channels;
  std::set_symmetric_difference(first.begin(), first.end(), second.begin(), second.end(),
                                std::back_inserter(channels));
  return channels;
}

const SideValue* describe_rule(const Side& side, Side::Kind kind, bool has_value,
                               const Element& element, Description& description) {
  Bytes& structure = description.structure;
  put(structure, kind);
  if (kind == Side::Kind::skip) return nullptr;
  describe_channels(side.negated_channels(), structure);
  describe_channels(side.outward_channels(), structure);
  const SideValue* value = has_value ? side.value() : nullptr;
  const auto append = [&](const void* first, size_t count) {
    const auto* bytes = static_cast<const unsigned char*>(first);
    description.values.insert(description.values.end(), bytes, bytes + count);
  };
  if (value == nullptr) {
    put(structure, Rule::Source::none);
    return nullptr;
  }
  if (value->array() != nullptr) {
    put(structure, Rule::Source::array);
  } else {
    unsigned char bytes[max_element_size];
    const int channels = value->encode(element, bytes);
    put(structure, channels > 0 ? Rule::Source::per_channel : Rule::Source::scalar);
    if (channels > 0) put(structure, channels);
    append(bytes, element.size * static_cast<size_t>(std::max(channels, 1)));
  }
  const double cell_size = side.cell_size();
  if (kind == Side::Kind::neumann) append(&cell_size, sizeof cell_size);
  return value->array() != nullptr ? value : nullptr;
}

Rule read_rule(Reader& reader, int64_t element_size, int64_t channels, int64_t& values_at) {
  Rule rule;
  rule.kind = reader.next<Side::Kind>();
  if (rule.kind == Side::Kind::skip) return rule;
  rule.negated = read_channels(reader, channels);
  rule.outward = read_channels(reader, channels);
  rule.source = reader.next<Rule::Source>();
  if (rule.source == Rule::Source::none) return rule;
  rule.value = {values_at, rule.kind == Side::Kind::neumann ? int64_t{sizeof(double)} : 0};
  if (rule.source == Rule::Source::scalar) rule.value.count += element_size;
  if (rule.source == Rule::Source::per_channel) rule.value.count += element_size * reader.next();
  values_at += rule.value.count;
  return rule;
}

bool are_alike(const Rule& a, const unsigned char* a_values, const Rule& b,
               const unsigned char* b_values) noexcept {
  return a.kind == b.kind && a.negated == b.negated && a.outward == b.outward &&
         a.source == b.source && a.source != Rule::Source::array &&
         std::equal(a_values + a.value.first, a_values + a.value.first + a.value.count,
                    b_values + b.value.first);
}

Side to_side(const Rule& rule, const Element& element, int64_t channels,
             const unsigned char* values, const Descriptor* array) {
  const auto value = [&] { return value_of(rule, element, channels, values, array); };
  Side side;
  switch (rule.kind) {
    case Side::Kind::skip:
      return side;
    case Side::Kind::constant:
      return Side::constant(value());
    case Side::Kind::nearest:
      side = Side::nearest();
      break;
    case Side::Kind::mirror:
      side = Side::mirror();
      break;
    case Side::Kind::reflect:
      side = Side::reflect();
      break;
    case Side::Kind::periodic:
      side = Side::periodic();
      break;
    case Side::Kind::dirichlet:
      side = Side::dirichlet(value());
      break;
    case Side::Kind::neumann: {
      double cell_size = 1;
      std::memcpy(&cell_size, values + rule.value.first + rule.value.count - sizeof cell_size,
                  sizeof cell_size);
      side = Side::neumann(value(), cell_size);
      break;
    }
  }
  const auto is_all = [&](const Channels& list) {
    return static_cast<int64_t>(list.size()) == channels;
  };
  if (!rule.negated.empty()) {
    side = is_all(rule.negated) ? side.negating() : side.negating(rule.negated);
  }
  if (rule.source != Rule::Source::none && side.value() == nullptr) side = side.plus(value());
  if (rule.outward.empty()) return side;
  return is_all(rule.outward) ? side.outward() : side.outward(rule.outward);
}

}  // namespace stridefill::mpi
