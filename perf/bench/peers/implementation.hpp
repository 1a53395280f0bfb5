/// \file
/// The ways to carry out a case: stridefill, its peers, and the plain ways that give the limit.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cases/case.hpp"
#include "run/device.hpp"

namespace perf {

/// The memory of a case's operands: pointers, or `cl_mem`s. The host's side of a transfer is a
/// pointer, whatever the kind.
struct Handles {
  stridefill::MemoryKind kind = stridefill::MemoryKind::host;
  void* destination = nullptr;
  void* mask = nullptr;  ///< Or the index list.
  void* source = nullptr;
};

/// A call with everything set up. The queue's fence waits for it, unless `fence` is given.
struct Work {
  std::function<void()> call;
  std::function<void()> fence = nullptr;
};

/// The calls of `steps`, one after another.
Work in_turn(const std::vector<Work>& steps);

/// Gives each of the device's threads an equal range of `count` items. If `threads` is 1, it calls
/// `work` itself, with no parallel region.
Work shared_work(const Device& device, int threads, Index count, const RangeWork& work);

struct Implementation {
  std::string name;
  std::function<Work(const Handles&)> prepare;
};

using Implementations = std::vector<Implementation>;

// Names that targets refer to.
inline constexpr char own_name[] = "stridefill";
inline constexpr char deep_copy_name[] = "Kokkos deep_copy";
inline constexpr char lambda_name[] = "Kokkos lambda";
inline constexpr char nested_loops_name[] = "Kokkos nested loops";
inline constexpr char expert_loop_name[] = "expert loop";
inline constexpr char expert_lambda_name[] = "expert lambda";
inline constexpr char opencv_name[] = "OpenCV";
inline constexpr char fill_n_name[] = "std::fill_n";
inline constexpr char pytorch_name[] = "PyTorch";

/// stridefill's call of `c` on `queue`, for any operation but `sparse_rows`.
Work own_work(const stridefill::Queue& queue, const Case& c, const Handles& handles);
/// The plan of that call, or of a batch's first entry.
std::string own_plan(const stridefill::Queue& queue, const Case& c, const Handles& handles);

/// stridefill, then every peer in this build that can do `c` on `device`. Empty if stridefill's
/// part for it is not built. The case and the device must outlive the result.
Implementations implementations_of(const Device& device, const Case& c);

/// The plain ways to do a result of `limit_case`. The fastest is the limit.
Implementations limits_of(const Device& device, const Case& plain);

// The parts of those two lists, by the library that they need.
void add_expert_loops(const Device& device, const Case& c, Implementations& list);
void add_expert_lambdas(const Device& device, const Case& c, Implementations& list);
void add_kokkos_peers(const Device& device, const Case& c, Implementations& list);
void add_kokkos_kernels_peers(const Device& device, const Case& c, Implementations& list);
void add_sparse_rows(const Device& device, const Case& c, Implementations& list);
void add_opencl_peers(const Device& device, const Case& c, Implementations& list);
void add_opencv_peer(const Device& device, const Case& c, Implementations& list);
void add_host_peers(const Case& c, Implementations& list);
void add_host_limits(const Device& device, const Case& plain, Implementations& list);
void add_gpu_limits(const Device& device, const Case& plain, Implementations& list);
void add_opencl_limits(const Device& device, const Case& plain, Implementations& list);

std::string opencv_version();

}  // namespace perf
