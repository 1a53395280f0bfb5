/// \file
/// Lays typed work out for a grid of threads. Pure, and allocates nothing.
#pragma once

#include "kernels/grid/device.hpp"
#include "kernels/grid/kernel_list.hpp"
#include "kernels/grid/shared/typed_job.h"

namespace stridefill::detail::grid {

static_assert(sizeof(TypedPacket) <= most_description_bytes);
static_assert(sizeof(TypedJob) + most_job_axes * sizeof(GridAxis) +
                  most_folded_axes * sizeof(FoldedAxis) + 2 * sizeof(WallRule) +
                  most_constant_bytes <=
              sizeof(TypedPacket::words));

/// A job with all that follows it.
struct TypedLayout {
  int kernel;  ///< Its number in `kernel_list.hpp`.
  uint32_t threads;
  bool has_tiles;
  uint32_t size;  ///< In words.
  uint64_t words[sizeof(TypedPacket::words) / sizeof(uint64_t)];
};

void lay_out_typed(const Plan& plan, const Device& device, TypedLayout& layout) noexcept;

/// One launch of a direct call.
struct TypedLaunch {
  int kernel;
  uint32_t threads;
  bool has_tiles;
  TypedPacket packet;

  /// Lays out the first of the plans, and those after it that can share its launch. Returns how
  /// many it took.
  std::size_t take(Plans plans, const Device& device) noexcept;
};

}  // namespace stridefill::detail::grid
