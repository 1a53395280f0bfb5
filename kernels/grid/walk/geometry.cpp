#include "kernels/grid/walk/geometry.hpp"

#include <algorithm>

#include "core/interface/message.hpp"
#include "kernels/grid/alignment.hpp"
#include "kernels/grid/index_reports.hpp"
#include "kernels/grid/sector_use.hpp"
#include "kernels/grid/walk/route.hpp"

namespace stridefill::detail::grid {
namespace {

/// The axes of the items. Returns their count.
int item_axes(const Plan& plan, const Items& items, Axis* axes, bool& has_columns) noexcept {
  const int first = items.shape.lanes > 1 ? 1 : 0;
  const int64_t width = items.shape.width;
  const int64_t known =
      std::min(items.boundary, pitch_alignment(plan, plan.dst, &Axis::dst, first));
  const int64_t lead = items.boundary - known + (plan.dst.address() & (known - 1));
  const int64_t bytes = first == 1 ? items.length * plan.run : items.length;
  const int64_t columns = divide_up(bytes + lead, width);
  int rank = 0;
  has_columns = columns > 1 || plan.rank == 0;
  if (has_columns) {
    axes[rank++] = {columns, width, first == 1 ? plan.axes[0].selector * items.shape.lanes : 0,
                    plan.reads_source() ? width : 0};
  }
  return static_cast<int>(std::copy(plan.axes + first, plan.axes + plan.rank, axes + rank) - axes);
}

/// Whether a step of the walk moves a word's place in its run by anything but whole periods. It can
/// do so in two ways: along the run, or to a run that starts at another distance from the boundary
/// on which its words start.
bool phase_moves(const Plan& plan, const Job& job, int64_t width) noexcept {
  const int64_t along = job.column_step * width;
  const int64_t lead_step =
      lowest_bit((job.walk.dst - along) | plan.index_stride | (job.lead_mask + 1));
  return along % plan.period != 0 || (lead_step <= job.lead_mask && lead_step % plan.period != 0);
}

void set_patterns(const Plan& plan, int64_t width, Packet& packet) noexcept {
  Job& job = packet.job;
  const unsigned char* pattern = plan.reads_source() ? plan.signs : plan.value;
  if (pattern == nullptr) return;
  job.period = divisor_of(plan.period);
  // A word is read from any phase as whole parts, shifted.
  job.pattern_parts = static_cast<uint8_t>((plan.period - 1) / 4 + divide_up(width, 4) + 1);
  unroll(pattern, plan.period, packet.pattern, job.pattern_parts);
  if (plan.work.which == which_matrix) {
    unroll(plan.diagonal, plan.period, packet.pattern + job.pattern_parts, job.pattern_parts);
  }
  job.phase_moves = phase_moves(plan, job, width);
}

void set_operands(const Plan& plan, const Device& device, Job& job) noexcept {
  job.origin = {origin_of(plan.dst, device), origin_of(plan.selector, device),
                origin_of(plan.src, device)};
  job.index_limit = static_cast<uint64_t>(plan.index_limit);
  job.index_stride = plan.index_stride;
  job.selector_size = static_cast<uint8_t>(plan.selector_size);
  job.first_index = plan.first_index;
  job.reporter = reporter_of(plan);
  job.inverted = plan.inverted;
  job.zero_unselected = plan.zero_unselected;
  job.negates = plan.signs != nullptr;
  job.skips_above_diagonal = plan.part == Part::lower;
  job.skips_below_diagonal = plan.part == Part::upper;
  job.diagonal_step = plan.rank > 0 && plan.axes[0].selector < 0 ? -1 : 1;
}

/// Sets the job's walk, and leaves the walked axis with its count of threads as its extent.
void set_walk(const Walk& walk, Axis& walked, Job& job) noexcept {
  const int64_t block = int64_t{1} << walk.block_shift;
  // Spreads the items evenly over the threads, so that the last ones are not nearly idle.
  const int64_t blocks = divide_up(walked.extent, block);
  const int64_t per_thread = divide_up(blocks, divide_up(blocks, walk.per_thread));
  job.walk_axis = static_cast<uint8_t>(walk.axis);
  job.block_shift = static_cast<uint8_t>(walk.block_shift);
  job.walk_extent = static_cast<uint32_t>(walked.extent);
  job.per_thread = static_cast<uint32_t>(per_thread);
  job.walk = {walked.dst * block, walked.selector * block, walked.src * block};
  job.column_step = job.has_columns && walk.axis == 0 ? static_cast<uint32_t>(block) : 0;
  walked.extent = divide_up(blocks, per_thread) * block;
}

}  // namespace

int lay_out_walk(const Plan& plan, const Policy& policy, const Device& device, Packet& packet) {
  const Items items = choose_items(plan, policy, device);
  const int kernel = job_kernel_for(plan, items.shape, device.widest_store);
  packet.job = Job{};
  Job& job = packet.job;
  set_operands(plan, device, job);
  job.length = static_cast<uint32_t>(items.length);
  job.lead_mask = static_cast<uint8_t>(items.boundary - 1);
  const SectorUse sectors = items.shape.lanes > 1 ? SectorUse::plain : sector_use_of(plan, device);
  if (sectors == SectorUse::prefetched) {
    job.prefetch_mask = static_cast<uint8_t>(device.sector_bytes - 1);
  }

  Axis axes[most_job_axes];
  bool has_columns = false;
  const int rank = item_axes(plan, items, axes, has_columns);
  job.rank = static_cast<uint8_t>(rank);
  job.has_columns = has_columns;
  Walk walk = choose_walk(plan, items.shape, axes, rank, policy, device);
  if (sectors == SectorUse::scattered && crossing_axis(plan, device.sector_bytes) == 0) {
    // A scatter's thread has so much to find and to load that a second word is faster.
    walk = plan.work == works::scatter ? Walk{walk.axis, walk.block_shift, 2} : Walk{0, 0, 1};
  }
  if (items.shape.lanes > 1) {
    // A warp takes whole strips, so that all its threads go the same way.
    axes[0].extent = divide_up(axes[0].extent, 1 << walk.block_shift) << walk.block_shift;
  }
  set_walk(walk, axes[walk.axis], job);

  job.threads = 1;
  for (int i = 0; i < rank; ++i) {
    packet.axes[i] = {{axes[i].dst, axes[i].selector, axes[i].src}, divisor_of(axes[i].extent)};
    job.threads *= static_cast<uint32_t>(axes[i].extent);
  }
  set_patterns(plan, items.shape.width, packet);
  return kernel;
}

std::string explain_walk(const Plan& plan, const Policy& policy, const Device& device) {
  Packet packet;
  lay_out_walk(plan, policy, device, packet);
  const Items items = choose_items(plan, policy, device);
  const int lanes = items.shape.lanes;
  return concatenate("kernel: ", lanes > 1 ? concatenate("vectors of ", lanes, " lanes") : "words",
                     ", width ", items.shape.width, " bytes (", items.reason, "); ",
                     packet.job.threads, " threads take up to ", packet.job.per_thread,
                     packet.job.walk_axis == 0 ? " each along a row" : " rows each",
                     packet.job.prefetch_mask != 0 ? "; the runs' ends are prefetched" : "");
}

}  // namespace stridefill::detail::grid
