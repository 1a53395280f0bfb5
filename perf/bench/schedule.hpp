/// \file
/// Turns the user's choices into the list of what is to be timed.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "workspace.hpp"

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
  unsigned seed = 1;
  std::optional<Case> own_case;  ///< Takes the place of the suites.
  std::string policy;
  std::vector<std::string> candidates;
};

/// One implementation of one case.
struct Measurement {
  Implementation implementation;
  std::string label;
  bool is_limit = false;
};

struct ScheduledCase {
  std::string key;  ///< "backend/suite/operation/name".
  Case c;
  Case plain;  ///< The limit's case: a contiguous fill of as many bytes.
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
  std::vector<std::string> left_out;  ///< Backends and cases that cannot run here, and why.
};

/// Allocates no operand. Throws if what the user named cannot run, or if nothing can.
Schedule make_schedule(const Choices& choices);

/// `policy` after changes such as "store_bytes=32,stores_per_thread=2".
stridefill::Policy changed_policy(stridefill::Policy policy, const std::string& changes);

}  // namespace perf
