// The peers for doubles in host memory, on one thread: `std::fill_n` and LAPACK.

#include <algorithm>
#include <climits>

#include "peers/implementation.hpp"

#ifdef PERF_HAS_LAPACK
extern "C" void dlaset_(const char* part, const int* rows, const int* columns,
                        const double* off_diagonal, const double* diagonal, double* matrix,
                        const int* pitch, std::size_t part_length);
#endif

namespace perf {
namespace {

void add_fill_n(const Case& c, Implementations& list) {
  const Layout run = nest_loops(operands_of(c))[0];
  if (c.operation != Operation::fill || run.strides != Indices{1}) return;
  list.push_back({fill_n_name, [run](const Handles& handles) -> Work {
                    return {[first = static_cast<double*>(handles.destination) + run.offset,
                             count = run.count(),
                             value = fill_number(0)] { std::fill_n(first, count, value); }};
                  }});
}

#ifdef PERF_HAS_LAPACK
void add_lapack(const Case& c, Implementations& list) {
  const Layout matrix = layout_of(c.array);
  if (c.operation != Operation::set_identity || matrix.rank() != 2) return;
  // To LAPACK a row-major matrix is its transpose.
  const std::size_t fast = fastest_first(matrix)[0];
  const Index pitch = matrix.strides[1 - fast];
  if (matrix.strides[fast] != 1 || pitch < matrix.extents[fast] || matrix.end() > INT_MAX) return;
  const char upper = fast == 0 ? 'U' : 'L';
  const char part = c.part == stridefill::Part::upper ? upper : 'A';
  const std::array<int, 3> sizes = {static_cast<int>(matrix.extents[fast]),
                                    static_cast<int>(matrix.extents[1 - fast]),
                                    static_cast<int>(pitch)};
  list.push_back({"LAPACK dlaset", [=](const Handles& handles) -> Work {
                    return {[=, first = static_cast<double*>(handles.destination) + matrix.offset] {
                      const double zero = 0;
                      const double one = 1;
                      dlaset_(&part, sizes.data(), &sizes[1], &zero, &one, first, &sizes[2], 1);
                    }};
                  }});
}
#endif

}  // namespace

void add_host_peers(const Case& c, Implementations& list) {
  if (c.array.type != "f64" || c.array.channels != 1) return;
  add_fill_n(c, list);
#ifdef PERF_HAS_LAPACK
  add_lapack(c, list);
#endif
}

}  // namespace perf
