#include "run/schedule.hpp"

#include <regex.h>

#include <algorithm>
#include <charconv>
#include <sstream>
#include <stdexcept>

#include <stridefill/backends.hpp>
#include <stridefill/error.hpp>

#include "cases/limit_case.hpp"
#include "peers/plain_write.hpp"

namespace perf {
namespace {

namespace sf = stridefill;

template <class Number>
bool read_number(const std::string& text, Number& number) {
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number);
  return result.ec == std::errc() && result.ptr == end;
}

bool set_field(sf::Policy& policy, const std::string& field, const std::string& value) {
  if (field == "store_bytes") return read_number(value, policy.store_bytes);
  if (field == "stores_per_thread") return read_number(value, policy.stores_per_thread);
  if (field == "rows_per_item") return read_number(value, policy.rows_per_item);
  if (field == "streaming_bytes") return read_number(value, policy.streaming_bytes);
  if (field == "inline_bytes") return read_number(value, policy.inline_bytes);
  if (field == "preferred_lanes") {
    return std::all_of(policy.preferred_lanes.begin(), policy.preferred_lanes.end(),
                       [&](int& lanes) { return read_number(value, lanes); });
  }
  if (field != "strategy" || (value != "destination" && value != "largest")) return false;
  policy.strategy = value == "largest" ? sf::LaneStrategy::largest : sf::LaneStrategy::destination;
  return true;
}

/// `names` with each name once, in the order of their first mention.
std::vector<std::string> without_repeats(const std::vector<std::string>& names) {
  std::vector<std::string> distinct;
  for (const std::string& name : names) {
    if (std::count(distinct.begin(), distinct.end(), name) == 0) distinct.push_back(name);
  }
  return distinct;
}

std::vector<Case> suite_cases(const Choices& choices, const Device& device) {
  const auto& operations = choices.operations;
  std::vector<Case> cases;
  for (const std::string& suite : without_repeats(choices.suites)) {
    for (const Case& c : suite_of(suite, device, choices.sweep)) {
      const std::string& operation = name_of(c.operation, operation_names);
      if ((c.in_quick_run || !choices.quick) &&
          (operations.empty() || std::count(operations.begin(), operations.end(), operation) > 0) &&
          matches(choices.case_pattern, operation + "/" + c.name)) {
        cases.push_back(c);
      }
    }
  }
  return cases;
}

void add_measurements(const Choices& choices, const Device& device, ScheduledCase& scheduled) {
  const Case& c = scheduled.c;
  Implementations implementations = implementations_of(device, c);
  if (implementations.empty()) return;
  if (choices.no_peers || c.suite == "growth") implementations.resize(1);
  for (const Implementation& implementation : implementations) {
    const Role role = implementation.name == own_name ? Role::own : Role::peer;
    scheduled.measurements.push_back({implementation, describe(c), role});
  }
  for (const std::string& changes : without_repeats(choices.candidates)) {
    if (c.operation == Operation::sparse_rows) break;
    const sf::Queue queue =
        device.queue.with_policy(changed_policy(device.queue.policy(), changes));
    const auto prepare = [queue, &c](const Handles& memory) { return own_work(queue, c, memory); };
    scheduled.measurements.push_back(
        {{"policy: " + changes, prepare}, sf::to_string(queue.policy()), Role::candidate});
  }
  if (!scheduled.plain) return;
  for (Implementation& write : limits_of(device, *scheduled.plain)) {
    write.name = "limit: " + write.name;
    scheduled.measurements.push_back({write, describe(*scheduled.plain), Role::limit});
  }
}

std::string too_large(const Case& c, const Device& device) {
  const auto mebibytes = [](Index bytes) { return std::to_string(bytes >> 20) + " MiB"; };
  return describe(c) + " needs " + mebibytes(footprint_of(c).total()) +
         ", which does not fit in memory: " + device.backend + " offers " +
         mebibytes(device.free_bytes) + ", and " +
         mebibytes(std::min(device.free_bytes, device.largest_allocation)) + " in one piece";
}

void add_device(const Choices& choices, const std::vector<Case>& own, const Device& opened,
                Schedule& schedule) {
  DeviceSchedule& entry = schedule.devices.emplace_back(DeviceSchedule{opened, {}, {}});
  Device& device = entry.device;
  device.queue = device.queue.with_policy(changed_policy(device.queue.policy(), choices.policy));

  for (const Case& c : own.empty() ? suite_cases(choices, device) : own) {
    Footprint footprint = entry.footprint.merged(footprint_of(c));
    const bool shows_limit = footprint.fits(device) && c.suite != "random" && c.suite != "growth";
    const std::optional<Case> plain = shows_limit ? limit_case(c, device) : std::nullopt;
    if (plain) footprint = footprint.merged(footprint_of(*plain));
    if (!footprint.fits(device)) {
      if (!own.empty()) throw std::invalid_argument(too_large(c, device));
      schedule.left_out.push_back(too_large(c, device));
      continue;
    }
    entry.footprint = footprint;
    const std::string key =
        device.backend + "/" + c.suite + "/" + name_of(c.operation, operation_names) + "/" + c.name;
    entry.cases.push_back({key, c, plain, targets_of(c, device, uses_avx512()), {}});
    add_measurements(choices, device, entry.cases.back());
    if (entry.cases.back().measurements.empty()) entry.cases.pop_back();
  }
  if (entry.cases.empty()) schedule.devices.pop_back();
}

}  // namespace

bool matches(const std::string& pattern, const std::string& text) {
  regex_t compiled;
  if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    throw std::invalid_argument("--case: '" + pattern + "' is not a regular expression");
  }
  const bool found = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return found;
}

sf::Policy changed_policy(sf::Policy policy, const std::string& changes) {
  std::istringstream list(changes);
  for (std::string change; std::getline(list, change, ',');) {
    const std::size_t equals = change.find('=');
    if (equals == std::string::npos ||
        !set_field(policy, change.substr(0, equals), change.substr(equals + 1))) {
      throw std::invalid_argument(
          "bad policy change '" + change +
          "': write FIELD=NUMBER for store_bytes, stores_per_thread, rows_per_item, "
          "streaming_bytes, inline_bytes or preferred_lanes, or strategy=destination|largest");
    }
  }
  return policy;
}

Schedule make_schedule(const Choices& choices) {
  if (choices.avx2) hold_simd_to_avx2();
  std::vector<std::string> backends = without_repeats(choices.backends);
  if (backends.empty()) {
    backends = sf::backend_names();
    // The last, "host", has the same kernels as Serial.
    if (std::count(backends.begin(), backends.end(), "serial") > 0) backends.pop_back();
  }

  Schedule schedule;
  const std::vector<Case> own =
      own_cases(choices.own, without_repeats(choices.operations), schedule.left_out);
  for (const std::string& backend : backends) {
    try {
      add_device(choices, own, open_device(backend), schedule);
    } catch (const sf::Error& error) {
      if (!choices.backends.empty() || error.code() != sf::ErrorCode::unavailable) throw;
      schedule.left_out.push_back(backend + ": " + error.what());
    }
  }
  const auto& suites = choices.suites;
  if (own.empty() && std::count(suites.begin(), suites.end(), "one_thread") > 0 &&
      std::none_of(backends.begin(), backends.end(), has_one_thread)) {
    Choices one_thread = choices;
    one_thread.suites = {"one_thread"};
    add_device(one_thread, own, open_device("host"), schedule);
  }
  if (schedule.devices.empty()) throw std::invalid_argument("no case passes these filters");
  return schedule;
}

}  // namespace perf
