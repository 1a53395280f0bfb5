/// \file
/// Turns the user's choices into the list of what is to be timed.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "cases/own_cases.hpp"
#include "cases/suites.hpp"
#include "run/workspace.hpp"

namespace perf {

/// An empty list chooses everything.
struct Choices {
  std::vector<std::string> backends;
  std::vector<std::string> suites = {"main", "hard"};
  std::vector<std::string> operations;
  std::string case_pattern;
  bool quick = false;
  bool no_peers = false;
  bool avx2 = false;
  Sweep sweep;
  OwnArrays own;  ///< If there are any, they take the place of the suites.
  std::string policy;
  std::vector<std::string> candidates;
};

enum class Role {
  own,
  candidate,  ///< stridefill with another policy.
  peer,
  limit
};

/// One implementation of one case.
struct Measurement {
  Implementation implementation;
  std::string label;
  Role role;
};

struct ScheduledCase {
  std::string key;  ///< "backend/suite/operation/name".
  Case c;
  std::optional<Case> plain;  ///< The limit's case, if it has a limit.
  std::vector<Target> targets;
  std::vector<Measurement> measurements;  ///< stridefill comes first.
};

struct DeviceSchedule {
  Device device;
  Footprint footprint;
  std::deque<ScheduledCase> cases;
};

/// Implementations refer to their case and device, hence deques, whose elements stay in place.
struct Schedule {
  std::deque<DeviceSchedule> devices;
  std::vector<std::string> left_out;  ///< Backends, cases and options that play no part, and why.
};

/// Allocates no operand. Throws if what the user named cannot run, or if nothing can.
Schedule make_schedule(const Choices& choices);

/// Whether the extended regular expression `pattern` is found in `text`.
bool matches(const std::string& pattern, const std::string& text);

/// `policy` after changes such as "store_bytes=32,stores_per_thread=2".
stridefill::Policy changed_policy(stridefill::Policy policy, const std::string& changes);

}  // namespace perf
