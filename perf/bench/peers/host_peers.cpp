// The peers for doubles in host memory, on one thread: plain loops, `std::fill_n` and LAPACK.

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

/// Nested loops for a small strided fill, where starting threads would cost more than the work.
void add_plain_fill(const Case& c, Implementations& list) {
  if (c.operation != Operation::fill || !c.is_about_calls()) return;
  Layout nest = nest_loops(operands_of(c))[0];
  if (nest.rank() < 2 || nest.rank() > 4 || nest.strides[0] != 1) return;
  nest.extents.resize(4, 1);
  nest.strides.resize(4, 0);
  list.push_back({plain_loop_name, [nest](const Handles& handles) -> Work {
                    double* const first = static_cast<double*>(handles.destination) + nest.offset;
                    return {[first, n = nest.extents, stride = nest.strides] {
                      for (Index l = 0; l < n[3]; ++l) {
                        for (Index k = 0; k < n[2]; ++k) {
                          double* const plane = first + l * stride[3] + k * stride[2];
                          for (Index j = 0; j < n[1]; ++j) {
                            std::fill_n(plane + j * stride[1], n[0], fill_number(0));
                          }
                        }
                      }
                    }};
                  }});
}

/// Sets the two ghost cells at each end of each row, with four statements.
Work row_ends(double* first, const Layout& matrix, Rule rule) {
  const Index rows = matrix.extents[0];
  const Index n = matrix.extents[1];
  const Index pitch = matrix.strides[0];
  if (rule == Rule::constant) {
    return {[=] {
      for (Index i = 0; i < rows; ++i) {
        double* const row = first + i * pitch;
        std::fill_n(row, 2, fill_number(0));
        std::fill_n(row + n - 2, 2, fill_number(0));
      }
    }};
  }
  const auto from = [&](Index ghost) { return copied_index(rule, ghost, n, 2); };
  return {[=, read = std::array<Index, 4>{from(0), from(1), from(n - 2), from(n - 1)}] {
    for (Index i = 0; i < rows; ++i) {
      double* const row = first + i * pitch;
      row[0] = row[read[0]];
      row[1] = row[read[1]];
      row[n - 2] = row[read[2]];
      row[n - 1] = row[read[3]];
    }
  }};
}

void add_plain_row_ends(const Case& c, Implementations& list) {
  const Layout matrix = layout_of(c.array);
  if (c.operation != Operation::boundary || c.halo_width != 2 || matrix.rank() != 2 ||
      matrix.strides[1] != 1 || c.boundary[0].has_ghosts) {
    return;
  }
  const auto& [low, high] = c.boundary[1].sides;
  if (low.rule != high.rule || low.negates || high.negates) return;
  list.push_back({plain_loop_name, [matrix, rule = low.rule](const Handles& handles) {
                    auto* const first = static_cast<double*>(handles.destination) + matrix.offset;
                    return row_ends(first, matrix, rule);
                  }});
}

}  // namespace

void add_host_peers(const Case& c, Implementations& list) {
  if (c.array.type != "f64" || c.array.channels != 1) return;
  add_fill_n(c, list);
  add_plain_fill(c, list);
  add_plain_row_ends(c, list);
#ifdef PERF_HAS_LAPACK
  add_lapack(c, list);
#endif
}

}  // namespace perf
