/// \file
/// The words in which the built-in suites list their cases and targets.
#pragma once

#include <utility>

#include "cases/case_setup.hpp"
#include "peers/implementation.hpp"

namespace perf {

inline constexpr Index kibi = 1 << 10;
inline constexpr Index mebi = 1 << 20;
inline constexpr Index gibi = 1 << 30;

inline Target limit(double share) { return {"limit", share}; }
inline Target best_peer(double speedup) { return {"best peer", speedup}; }
inline Target deep_copy(double speedup) { return {deep_copy_name, speedup}; }
inline Target lambda(double speedup) { return {lambda_name, speedup}; }
inline Target expert(double speedup) { return {expert_loop_name, speedup}; }
inline Target pytorch(double speedup) { return {pytorch_name, speedup}; }
inline Target opencv(double speedup) { return {opencv_name, speedup}; }
/// Against stridefill's own time in another case of the same suite and operation.
inline Target as_fast_as(const std::string& name, double speedup = 1) {
  return {"case " + name, speedup};
}

/// Collects cases. Each adder returns its case, so that further fields can be set.
struct Table {
  /// `arrays` is one array, or `DESTINATION = SOURCE`.
  Case& add(Operation operation, std::string name, const std::string& arrays,
            std::vector<Target> targets = {}) {
    Case& c = cases.emplace_back();
    c.name = std::move(name);
    c.operation = operation;
    read_arrays(arrays, c);
    c.targets = std::move(targets);
    return c;
  }

  Case& fill(std::string name, const std::string& array, std::vector<Target> targets = {}) {
    return add(Operation::fill, std::move(name), array, std::move(targets));
  }

  Case& identity(std::string name, const std::string& array, std::vector<Target> targets = {}) {
    return add(Operation::set_identity, std::move(name), array, std::move(targets));
  }

  Case& copy(std::string name, const std::string& arrays, std::vector<Target> targets = {}) {
    return add(Operation::copy, std::move(name), arrays, std::move(targets));
  }

  Case& ghosts(std::string name, const std::string& array, std::string rules, Index width,
               std::vector<Target> targets = {}) {
    Case& c = add(Operation::boundary, std::move(name), array, std::move(targets));
    c.boundary_text = std::move(rules);
    c.halo_width = width;
    return c;
  }

  /// A case for each kind of mask that has a list of targets.
  void masked(Operation operation, const std::string& name, const std::string& array,
              const std::vector<std::vector<Target>>& targets_by_kind, bool quick = false) {
    for (std::size_t kind = 0; kind < targets_by_kind.size(); ++kind) {
      Case& c = add(operation, name + "-" + mask_names[kind], array, targets_by_kind[kind]);
      c.mask = static_cast<MaskKind>(kind);
      c.in_quick_run = quick && kind == 0;
    }
  }

  std::vector<Case> cases;
};

// The suites that have a file of their own.
void add_copy_cases(Table& table, const Device& device);
void add_ghost_cases(Table& table, const Device& device);
void add_one_thread_cases(Table& table, unsigned seed);
void add_real_cases(Table& table, const Device& device);

}  // namespace perf
