// Gathers the implementations that this build has.

#include "peers/implementation.hpp"

#include "peers/plain_write.hpp"

namespace perf {
namespace {

/// Each of the backend's threads takes an equal share of the bytes.
void add_host_limits(const Device& device, const Case& plain, Implementations& list) {
  const unsigned char value = fill_element(plain.array)[0];
  for (const PlainWrite& write : plain.has_source() ? plain_copies : plain_writes) {
    list.push_back(
        {write.name, [&, value](const Handles& handles) -> Work {
           auto* const to = static_cast<unsigned char*>(handles.destination);
           // A write has no source buffer to point into, and reads none.
           const auto* const from =
               plain.has_source() ? static_cast<unsigned char*>(handles.source) : to;
           const RangeWork share = [=, &write](Index begin, Index end) {
             write.function(to + begin, from + begin, value, static_cast<std::size_t>(end - begin));
           };
           return {[&device, share, size = bytes_of(plain)] { device.share_out(size, share); }};
         }});
  }
}

}  // namespace

Work in_turn(const std::vector<Work>& steps) {
  if (steps.size() == 1) return steps.front();
  return {[steps] {
    for (const Work& step : steps) step.call();
  }};
}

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
  if (device.takes_host_pointers()) add_host_peers(c, list);
  return list;
}

Implementations limits_of(const Device& device, const Case& plain) {
  Implementations list;
#ifdef PERF_HAS_KOKKOS
  if (is_gpu_backend(device.backend)) add_gpu_limits(device, plain, list);
#endif
#ifdef PERF_HAS_OPENCL
  if (device.is_opencl()) add_opencl_limits(device, plain, list);
#endif
  if (device.share_out) add_host_limits(device, plain, list);
  return list;
}

}  // namespace perf
