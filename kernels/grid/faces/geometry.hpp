/// \file
/// Lays a face of ghost cells out over a grid of threads. Pure, and allocates nothing.
#pragma once

#include <stridefill/policy.hpp>

#include "kernels/grid/device.hpp"
#include "kernels/grid/kernel_list.hpp"
#include "kernels/grid/shared/face_job.h"

namespace stridefill::detail::grid {

static_assert(most_face_axes == max_rank);
// The array is this kernel's only other argument.
static_assert(sizeof(FacePacket) + sizeof(void*) <= most_argument_bytes);

/// Makes the job for a face of ghost cells. `launch_bytes` is what the whole launch writes, which
/// tells how many words a thread may take and leave the device busy.
void lay_out_face(const Plan& face, const Policy& policy, const Device& device,
                  std::int64_t launch_bytes, FaceJob& job, FaceAxis* axes) noexcept;

/// The rules of a face, as its kernel takes them. Returns the bytes of `rules` that are in use.
std::size_t lay_out_rules(const Plan& face, FaceRules& rules) noexcept;

}  // namespace stridefill::detail::grid
