#include "cases/boundary.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <stdexcept>

namespace perf {
namespace {

/// In the order of the enumerators.
const std::vector<std::string> rule_names = {"skip",   "constant", "nearest",
                                             "mirror", "reflect",  "periodic"};

[[noreturn]] void fail(const std::string& problem) {
  throw std::invalid_argument("bad boundary: " + problem);
}

SideRule parse_side(const std::string& text) {
  const std::size_t slash = std::min(text.find('/'), text.size());
  const auto name = std::find(rule_names.begin(), rule_names.end(), text.substr(0, slash));
  if (name == rule_names.end()) {
    fail("'" + text +
         "' is no rule. A side is skip, constant, nearest, mirror, reflect or periodic, and an "
         "axis without ghost cells is none or channels");
  }
  SideRule side;
  side.rule = static_cast<Rule>(name - rule_names.begin());
  side.negates = slash < text.size();
  const std::string suffix = text.substr(slash);
  if (!side.negates || suffix == "/negate") return side;

  const std::string prefix = "/negate=";
  if (suffix.rfind(prefix, 0) == 0) {
    const char* const end = suffix.data() + suffix.size();
    const auto read = std::from_chars(suffix.data() + prefix.size(), end, side.negated_channel);
    if (read.ec == std::errc() && read.ptr == end && side.negated_channel >= 0) return side;
  }
  fail("after a rule comes /negate, or /negate=CHANNEL, and not '" + suffix + "'");
}

AxisRules parse_axis(const std::string& text) {
  if (text == "none" || text == "channels") return {false, text == "channels", {}};
  const std::size_t colon = text.find(':');
  const SideRule low = parse_side(text.substr(0, colon));
  const SideRule high = colon == std::string::npos ? low : parse_side(text.substr(colon + 1));
  return {true, false, {low, high}};
}

}  // namespace

Boundary parse_boundary(const std::string& text, std::size_t rank) {
  std::vector<std::string> entries(1);
  for (const char letter : text) {
    if (letter == ',') {
      entries.emplace_back();
    } else if (letter != ' ') {
      entries.back() += std::isprint(static_cast<unsigned char>(letter)) != 0 ? letter : '?';
    }
  }
  if (entries.size() == 1) entries.resize(rank, std::string(entries.front()));
  if (entries.size() != rank) {
    fail("it has " + std::to_string(entries.size()) + " entries, and the array has " +
         std::to_string(rank) + " axes. Give one entry for each axis, or one for all");
  }
  if (std::count(entries.begin(), entries.end(), "channels") > 1) {
    fail("only one axis can be channels; write none for the others");
  }
  Boundary boundary;
  for (const std::string& entry : entries) boundary.push_back(parse_axis(entry));
  return boundary;
}

std::size_t channel_axis(const Boundary& boundary) {
  const auto found = std::find_if(boundary.begin(), boundary.end(),
                                  [](const AxisRules& axis) { return axis.is_channels; });
  return static_cast<std::size_t>(found - boundary.begin());
}

Index copied_index(Rule rule, Index ghost, Index extent, Index width) {
  const bool is_low = ghost < width;
  const Index edge = is_low ? width : extent - width - 1;
  const Index inwards = is_low ? 1 : -1;
  switch (rule) {
    case Rule::nearest:
      return edge;
    case Rule::mirror:
      return 2 * edge - ghost - inwards;
    case Rule::reflect:
      return 2 * edge - ghost;
    case Rule::periodic:
      return ghost + inwards * (extent - 2 * width);
    case Rule::skip:
    case Rule::constant:
      break;
  }
  return ghost;
}

Boundary rotated(Boundary boundary, Index steps) {
  std::vector<SideRule> rules;
  for (const AxisRules& axis : boundary) {
    if (axis.has_ghosts) rules.insert(rules.end(), axis.sides.begin(), axis.sides.end());
  }
  auto next = static_cast<std::size_t>(steps);
  for (AxisRules& axis : boundary) {
    if (!axis.has_ghosts) continue;
    for (SideRule& side : axis.sides) side = rules[next++ % rules.size()];
  }
  return boundary;
}

Boundary of_one_channel(Boundary boundary, Index channel) {
  for (AxisRules& axis : boundary) {
    for (SideRule& side : axis.sides) side = {side.rule, side.negates_channel(channel)};
  }
  return boundary;
}

}  // namespace perf
