// The order of an expert's loops.

#include <algorithm>
#include <cstdlib>

#include "peers/expert.hpp"

namespace perf {
namespace {

/// One iteration for each matrix, inside which a loop of one step stands for the matrix itself.
Layouts over_matrices(const Case& c) {
  Layout firsts = layout_of(c.array);
  firsts.extents.resize(firsts.rank() - 2);
  firsts.strides.resize(firsts.rank());
  Layouts nest = nest_loops({firsts, firsts, firsts});
  for (Layout& loops : nest) {
    loops.extents.insert(loops.extents.begin(), 1);
    loops.strides.insert(loops.strides.begin(), 0);
  }
  return nest;
}

std::vector<Layouts> operands_by_part(const Case& c) {
  if (c.operation == Operation::pack_halo) return copies_of(c);
  if (c.has_ghosts() || c.is_transfer() || c.operation == Operation::sparse_rows) return {};
  return {operands_of(c)};
}

}  // namespace

std::vector<Layouts> nests_of(const Case& c, Walk walk) {
  if (walk == Walk::cells && c.operation == Operation::set_identity) return {over_matrices(c)};
  std::vector<Layouts> nests = operands_by_part(c);
  for (Layouts& nest : nests) {
    nest = nest_loops(nest);
    if (walk == Walk::elements) continue;
    const Indices& extents = nest[0].extents;
    const auto shortest = std::min_element(extents.begin(), extents.end());
    if (extents.size() == 1 || *shortest > longest_cell) return {};
    nest = with_loop_moved(nest, static_cast<std::size_t>(shortest - extents.begin()), 0);
  }
  return nests;
}

std::size_t transposed_loop(const Layouts& nest) {
  for (const Layout& operand : {nest[2], nest[1]}) {
    for (const std::size_t loop : fastest_first(operand)) {
      if (operand.strides[loop] == 0) continue;
      if (std::abs(operand.strides[loop]) < std::abs(operand.strides[0])) return loop;
    }
  }
  return 0;
}

Layouts with_loop_moved(Layouts nest, std::size_t from, std::size_t to) {
  for (Layout& operand : nest) {
    for (Indices* numbers : {&operand.extents, &operand.strides}) {
      Index* const first = numbers->data();
      std::rotate(first + to, first + from, first + from + 1);
    }
  }
  return nest;
}

}  // namespace perf
