// Gathers the implementations that this build has, and holds the small ones for host memory.

#include "implementation.hpp"

#include <algorithm>
#include <climits>

#include "plain_write.hpp"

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

Implementations implementations_of(const Device& device, const Case& c) {
  Implementations list;
  if (c.operation == Operation::sparse_rows) {
#ifdef PERF_HAS_KOKKOS_KERNELS
    add_sparse_rows(device, c, list);
#endif
    return list;
  }
  list.push_back(
      {own_name, [&](const Handles& handles) { return own_work(device.queue, c, handles); }});
#ifdef PERF_HAS_KOKKOS
  add_kokkos_peers(device, c, list);
#endif
#ifdef PERF_HAS_KOKKOS_KERNELS
  add_kokkos_kernels_peers(device, c, list);
#endif
#ifdef PERF_HAS_OPENCL
  if (device.is_opencl()) add_opencl_peers(device, c, list);
#endif
#ifdef PERF_HAS_OPENCV
  add_opencv_peer(device, c, list);
#endif
  if (device.takes_host_pointers() && c.array.type == "f64" && c.array.channels == 1) {
    add_fill_n(c, list);
#ifdef PERF_HAS_LAPACK
    add_lapack(c, list);
#endif
  }
  return list;
}

Implementations limits_of(const Device& device, const Case& plain) {
  Implementations list;
#ifdef PERF_HAS_KOKKOS
  add_kokkos_limits(device, plain, list);
#endif
#ifdef PERF_HAS_OPENCL
  if (device.is_opencl()) add_opencl_limits(device, plain, list);
#endif
  if (device.backend == "host") {
    for (const PlainWrite& write : plain_writes) {
      list.push_back({write.name, [&](const Handles& handles) -> Work {
                        return {[&write, handles, size = bytes_of(plain),
                                 value = fill_element(plain.array)[0]] {
                          write.function(static_cast<unsigned char*>(handles.destination), value,
                                         static_cast<std::size_t>(size));
                        }};
                      }});
    }
  }
  return list;
}

}  // namespace perf
