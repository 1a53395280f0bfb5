/// \file
/// A side's rule as plain numbers, which can be sent and compared.
#pragma once

#include <cstdint>
#include <vector>

#include <stridefill/side.hpp>

#include "interop/mpi/bytes.hpp"
#include "place.hpp"

namespace stridefill::mpi {

/// Some channels, in ascending order. An array with no channel axis has the one channel 0.
using Channels = std::vector<std::int64_t>;

/// The channels whose sign changes under one of the two, but not under both.
Channels combined(const Channels& first, const Channels& second);

/// Calls `visit(range, is_listed)` for each stretch of `count` channels that are all in the list,
/// or all outside it.
template <class Visit>
void for_each_stretch(const Channels& list, std::int64_t count, const Visit& visit) {
  auto next = list.begin();
  for (std::int64_t first = 0; first < count;) {
    const bool is_listed = next != list.end() && *next == first;
    std::int64_t end = first;
    if (!is_listed) end = next != list.end() ? *next : count;
    for (; is_listed && next != list.end() && *next == end; ++next) ++end;
    visit(Range{first, end - first}, is_listed);
    first = end;
  }
}

/// What a rank says of its halos. The values are apart, since a plan does not depend on them.
struct Description {
  Bytes structure;
  Bytes values;
};

/// A `Side` without its values, once it has met the halo's element type and channels.
struct Rule {
  enum class Source { none, scalar, per_channel, array };

  Side::Kind kind = Side::Kind::skip;
  Channels negated;
  Channels outward;
  Source source = Source::none;
  /// Where the description's values have its value, and then the `h` of `neumann`.
  Range value{};

  /// Whether it does more than copy, and so does not commute with a change of sign.
  bool has_arithmetic() const noexcept { return source != Source::none || !outward.empty(); }
};

/// Describes `side` as a rule of this kind, and with its value if `has_value`. Returns the array
/// that this value is, or null.
const SideValue* describe_rule(const Side& side, Side::Kind kind, bool has_value,
                               const Element& element, Description& description);

/// Reads what `describe_rule` has written. `values_at` moves past the rule's values.
Rule read_rule(Reader& reader, std::int64_t element_size, std::int64_t channels,
               std::int64_t& values_at);

/// Whether two rules, neither of which has an array, do the same with these values.
bool are_alike(const Rule& a, const unsigned char* a_values, const Rule& b,
               const unsigned char* b_values) noexcept;

/// The rule with its values, or with `array` if it has one.
Side to_side(const Rule& rule, const Element& element, std::int64_t channels,
             const unsigned char* values, const Descriptor* array);

}  // namespace stridefill::mpi
