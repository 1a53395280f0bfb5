/// \file
/// Lays a plan out over a grid of threads. Pure, and allocates nothing.
#pragma once

#include <string>

#include <stridefill/policy.hpp>

#include "core/plan/plan.hpp"
#include "kernels/grid/device.hpp"
#include "kernels/grid/face_job.h"
#include "kernels/grid/flat_job.h"
#include "kernels/grid/job.h"
#include "kernels/grid/kernel_list.hpp"
#include "kernels/grid/tile_job.h"

namespace stridefill::detail::grid {

/// The most that one job writes. It keeps every index below 2^31. Larger plans go in pieces.
inline constexpr std::int64_t most_job_bytes = std::int64_t{1} << 30;

static_assert(most_job_axes == max_rank + 1 && most_face_axes == max_rank);
static_assert(most_pattern_parts * sizeof(uint32_t) >= 2 * (max_element_size + ragged_width + 4));
// OpenCL guarantees 1,024 bytes of arguments.
static_assert(sizeof(Packet) + 3 * sizeof(void*) <= 1024);
static_assert(sizeof(TileJob) + 3 * sizeof(void*) <= 1024);
static_assert(sizeof(FacePacket) + sizeof(void*) <= 1024);

/// Makes the job for a plan that is not folded. Parts of the packet that it does not use are left
/// alone. Returns the number of its kernel, and throws if there is none.
int lay_out(const Plan& plan, const Policy& policy, const Device& device, Packet& packet);

/// The parts of `Packet::pattern` that a job of this kernel uses.
inline int pattern_parts_of(const Job& job, int kernel) noexcept {
  return job.pattern_parts * (work_of_kernel(kernel).which == which_matrix ? 2 : 1);
}

/// The kernel and width that `lay_out` gives the plan, and why.
std::string explain_job(const Plan& plan, const Policy& policy, const Device& device);

/// Makes the flat job for a plan, and returns the number of its kernel. Returns -1 for a plan that
/// the flat kernel cannot do, or does less well than `lay_out`'s.
int lay_out_flat(const Plan& plan, const Policy& policy, const Device& device, FlatJob& job);

/// Makes the job for a face of ghost cells. `launch_bytes` is what the whole launch
/// writes, which tells how many words a thread may take and leave the device busy.
void lay_out_face(const Plan& face, const Policy& policy, const Device& device,
                  std::int64_t launch_bytes, FaceJob& job, FaceAxis* axes) noexcept;

/// The rules of a face, as its kernel takes them. Returns the bytes of `rules` that are in use.
std::size_t lay_out_rules(const Plan& face, FaceRules& rules) noexcept;

/// Makes the tile job for a copy between two orders, and returns the number of its kernel. Returns
/// -1 for a plan that does not gain from tiles.
int lay_out_tiles(const Plan& plan, const Policy& policy, const Device& device,
                  TileJob& job) noexcept;

}  // namespace stridefill::detail::grid
