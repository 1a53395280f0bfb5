// Gathers the implementations that this build has.

#include "peers/implementation.hpp"

#include "peers/expert.hpp"
#include "peers/plain_write.hpp"

namespace perf {
namespace {

/// Up to this many bytes, one thread may be done before a parallel region has started and ended.
constexpr Index most_bytes_for_one_thread = 2 << 20;

struct Team {
  int threads;
  std::string suffix;  ///< For an implementation's name.
};

/// All of a CPU's threads, and for a small call also one alone.
std::vector<Team> teams_for(const Device& device, const Case& c) {
  std::vector<Team> teams = {{device.threads, ""}};
  if (device.threads > 1 && bytes_of(c) <= most_bytes_for_one_thread) {
    teams.push_back({1, " on one thread"});
  }
  return teams;
}

void add_if_compiled(const std::string& name, const Prepare& prepare, Implementations& list) {
  if (prepare) list.push_back({name, prepare});
}

/// Each thread takes an equal share of the lines that are written, and of those that are read.
Work plain_work(const Device& device, int threads, const Case& plain, const PlainWrite& write,
                const Handles& handles) {
  constexpr Index line = 64;
  const Index written = bytes_of(plain);
  const Index read = plain.has_source() ? written : plain.bytes_also_read;
  const auto start = [threads](Index bytes, Index thread) {
    return static_cast<std::size_t>(bytes / line * thread / threads * line);
  };
  std::vector<PlainBytes> shares;
  for (Index i = 0; i < threads; ++i) {
    shares.push_back({static_cast<unsigned char*>(handles.destination) + start(written, i),
                      start(written, i + 1) - start(written, i),
                      static_cast<const unsigned char*>(handles.source) + start(read, i),
                      start(read, i + 1) - start(read, i), fill_element(plain)[0]});
  }
  return shared_work(device, threads, threads, [shares, write](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) write.function(shares[static_cast<std::size_t>(i)]);
  });
}

}  // namespace

Work shared_work(const Device& device, int threads, Index count, const RangeWork& work) {
  if (threads == 1) return {[work, count] { work(0, count); }};
  return {[&device, work, count] { device.share_out(count, work); }};
}

void add_expert_loops(const Device& device, const Case& c, Implementations& list) {
  const std::string name = expert_loop_name;
  for (const auto& [threads, suffix] : teams_for(device, c)) {
    add_if_compiled(name + suffix, expert_ghost_loop(device, threads, c), list);
    add_if_compiled(name + suffix, expert_loop(device, threads, c, Walk::elements), list);
    add_if_compiled((name + " by cells").append(suffix),
                    expert_loop(device, threads, c, Walk::cells), list);
  }
}

#ifdef PERF_HAS_KOKKOS
void add_expert_lambdas(const Device& device, const Case& c, Implementations& list) {
  const auto expert = c.has_ghosts() ? expert_ghost_lambda : expert_lambda;
  const std::string name = expert_lambda_name;
  add_if_compiled(name, expert(device, c, Walk::elements), list);
  add_if_compiled(name + " by cells", expert(device, c, Walk::cells), list);
}
#endif

void add_host_limits(const Device& device, const Case& plain, Implementations& list) {
  for (const Team& team : teams_for(device, plain)) {
    for (const PlainWrite& write : plain_writes(plain.has_source(), plain.bytes_also_read > 0)) {
      list.push_back({write.name + team.suffix,
                      [&device, &plain, write, threads = team.threads](const Handles& handles) {
                        return plain_work(device, threads, plain, write, handles);
                      }});
    }
  }
}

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
  if (device.share_out) add_expert_loops(device, c, list);
#ifdef PERF_HAS_KOKKOS
  if (device.is_gpu && device.has_kokkos_peers) add_expert_lambdas(device, c, list);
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
