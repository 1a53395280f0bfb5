// Says which of the Kokkos forms can do a case.

#include "peers/kokkos_peers.hpp"

namespace perf {
namespace {

using Lambda = Work (*)(const Device&, const Case&, const Handles&);

/// Null if a lambda is not compiled for `c`, or is not how such a case is written.
Lambda lambda_for(const Case& c) {
  const Index size = c.array.element_size();
  if (c.is({Operation::fill, Operation::set_identity})) return fill_lambda;
  if (c.has_mask()) return c.mask_bytes == 1 || size == 4 || size == 8 ? masked_lambda : nullptr;
  if (c.has_indices()) return indexed_lambda;
  if (c.operation == Operation::boundary) return ghost_lambdas;
  return copies_of(c).empty() ? nullptr : copy_lambdas;
}

}  // namespace

void add_kokkos_peers(const Device& device, const Case& c, Implementations& list) {
  if (!device.has_kokkos_peers) return;
  if (c.is({Operation::fill, Operation::batch, Operation::fill_halo})) {
    add_deep_copy_of_value(device, c, list);
  }
  add_deep_copy_of_views(device, c, list);

  if (const Lambda lambda = lambda_for(c)) {
    const bool is_nested =
        !device.is_gpu && (c.has_boundary() || !is_one_run(nest_loops(operands_of(c))));
    list.push_back(
        {is_nested ? nested_loops_name : lambda_name,
         [&device, &c, lambda](const Handles& handles) { return lambda(device, c, handles); }});
  }

  const Layout run = layout_of(c.array);
  if (c.operation == Operation::fill && c.is_about_calls() && c.array.type == "f64" &&
      c.array.channels == 1 && run.strides == Indices{1}) {
    list.front() = own_fill_of_view(device, run);
  }
}

}  // namespace perf
