#include "cases/own_cases.hpp"

#include <stdexcept>

#include "cases/case_setup.hpp"

namespace perf {
namespace {

bool follows_source_layout(const Case& c) {
  return !c.source && c.is({Operation::masked_copy, Operation::copy, Operation::upload,
                            Operation::gather, Operation::scatter});
}

bool uses(const Case& c, const std::string& flag) {
  if (flag == "--upper") return c.operation == Operation::set_identity;
  if (flag == "--source-layout") return follows_source_layout(c);
  if (flag == "--halo-width") return c.operation == Operation::fill_halo || c.has_boundary();
  if (flag == "--boundary") return c.has_boundary();
  if (flag == "--rows-per-index" || flag == "--shuffled") return c.has_indices();
  return c.has_mask();
}

/// The operations that the flags are about, or a fill.
std::vector<Operation> implied_operations(const std::set<std::string>& flags, bool has_source) {
  const auto has = [&](const char* flag) { return flags.count(flag) > 0; };
  const bool copies = has_source || has("--source-layout");
  std::vector<Operation> operations;
  if (has("--mask") || has("--mask-layout") || has("--mask-bytes") || has("--exclusive")) {
    operations.push_back(copies ? Operation::masked_copy : Operation::masked_fill);
  } else if (copies) {
    operations.push_back(Operation::copy);
  }
  if (has("--upper")) operations.push_back(Operation::set_identity);
  if (has("--boundary")) {
    operations.push_back(Operation::boundary);
  } else if (has("--halo-width")) {
    operations.push_back(Operation::fill_halo);
  }
  if (has("--rows-per-index") || has("--shuffled")) operations.push_back(Operation::fill_indexed);
  if (operations.empty()) operations.push_back(Operation::fill);
  return operations;
}

Case case_of(Case c, Operation operation) {
  c.operation = operation;
  if (c.is({Operation::sparse_rows, Operation::boundary_batch})) {
    throw std::invalid_argument(name_of(operation, operation_names) +
                                " has its own array, and takes no --array");
  }
  if (operation != Operation::set_identity) c.part = stridefill::Part::full;
  if (!follows_source_layout(c)) c.source_arrangement = Arrangement::same;
  if (!c.has_mask()) c.mask_bytes = 1;
  if (!c.has_mask()) c.is_exclusive = false;
  complete_case(c);
  return c;
}

}  // namespace

std::vector<Case> own_cases(const OwnArrays& arrays, const std::vector<std::string>& operations,
                            std::vector<std::string>& notes) {
  std::vector<Case> cases;
  for (std::size_t i = 0; i < arrays.texts.size(); ++i) {
    Case c = arrays.options;
    c.suite = "own";
    c.name = i == 0 ? "array" : "array-" + std::to_string(i + 1);
    read_arrays(arrays.texts[i], c);
    for (const std::string& name : operations) {
      cases.push_back(case_of(c, named<Operation>(name, operation_names)));
    }
    if (!operations.empty()) continue;
    for (const Operation operation : implied_operations(arrays.flags, c.source.has_value())) {
      cases.push_back(case_of(c, operation));
    }
  }
  for (const std::string& flag : arrays.flags) {
    if (std::none_of(cases.begin(), cases.end(), [&](const Case& c) { return uses(c, flag); })) {
      notes.push_back(flag + " has no effect on the chosen operations");
    }
  }
  return cases;
}

}  // namespace perf
