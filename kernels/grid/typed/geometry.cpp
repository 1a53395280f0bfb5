#include "kernels/grid/typed/geometry.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/grid/alignment.hpp"
#include "kernels/grid/index_reports.hpp"
#include "kernels/grid/tuning.hpp"

namespace stridefill::detail::grid {
namespace {

TypedKernel kernel_for(Work work) noexcept {
  if (work == works::combining_scatter) return typed_scatter;
  if (work == works::walls) return typed_wall;
  return work == works::ghosts_into_owners ? typed_ghosts : typed_combine;
}

bool is_aligned(const Plan& plan, const Operand& operand, int64_t Axis::*stride,
                int number) noexcept {
  int64_t bits = operand.address() | operand.placement.alignment;
  for (int i = 0; i < plan.rank; ++i) bits |= plan.axes[i].*stride;
  if (stride == &Axis::dst) bits |= plan.index_stride;
  return bits % (int64_t{1} << size_shift_of(number)) == 0;
}

bool is_aligned(const Plan& plan) noexcept {
  return is_aligned(plan, plan.dst, &Axis::dst, plan.numbers.dst) &&
         (!plan.reads_source() || is_aligned(plan, plan.src, &Axis::src, plan.numbers.src));
}

/// `kernel_for` for a direct call, which may have a kernel that knows its numbers.
TypedKernel direct_kernel_for(const Plan& plan) noexcept {
  const TypedKernel kernel = kernel_for(plan.work);
  if (kernel != typed_combine || plan.negated_channels != 0 || !is_aligned(plan)) return kernel;
  for (int which = typed_narrow; which < typed_kernel_count; ++which) {
    const Numbers known = numbers_of_kernel(which);
    if (known.dst == plan.numbers.dst && known.src == plan.numbers.src &&
        known.combine == plan.numbers.combine) {
      return static_cast<TypedKernel>(which);
    }
  }
  return kernel;
}

/// Makes the axes 0 and `across` the first two, and lets them count tiles.
void cut_into_tiles(int across, Axis* axes, TypedJob& job) noexcept {
  constexpr int64_t side = 1 << typed_tile_shift;
  std::rotate(axes + 1, axes + across, axes + across + 1);
  job.limit = axes[0].extent;
  job.step = axes[1].extent;
  for (int i = 0; i < 2; ++i) {
    axes[i] = {divide_up(axes[i].extent, side), axes[i].dst * side, 0, axes[i].src * side};
    job.axis_of[i] = static_cast<uint8_t>(i);
  }
  job.has_tiles = 1;
}

/// Keeps the first of `typed_items` parts of one axis. That is the outermost axis whose parts are
/// nearly equal, or else the longest.
void cut_into_parts(Axis* axes, TypedJob& job) noexcept {
  if (job.rank == 0) job.rank = 1;
  int cut = job.rank - 1;
  for (int i = cut - 1; i >= 0 && axes[cut].extent < int64_t{4} * typed_items; --i) {
    if (axes[i].extent > axes[cut].extent) cut = i;
  }
  job.axis_of[0] = static_cast<uint8_t>(cut);
  job.limit = axes[cut].extent;
  // The parts of a long row start as aligned as the row does.
  const int64_t unit = cut == 0 && job.limit >= 8192 ? 64 : 1;
  axes[cut].extent = divide_up(job.limit, unit * typed_items) * unit;
}

/// Gives a thread several of a wall's ghosts, which share the folding. They lie along the outermost
/// long axis that neither folds nor counts channels, if there is one.
void cut_wall_into_parts(Axis* axes, TypedJob& job) noexcept {
  for (int i = job.rank; i-- > 0;) {
    if (i == job.axis_of[0] || axes[i].selector != 0 || axes[i].extent < int64_t{4} * typed_items)
      continue;
    job.axis_of[1] = static_cast<uint8_t>(i);
    job.first_index = static_cast<int32_t>(axes[i].extent);
    axes[i].extent = divide_up(axes[i].extent, typed_items);
    return;
  }
}

}  // namespace

void lay_out_typed(const Plan& plan, const Device& device, TypedLayout& layout) noexcept {
  const TypedKernel kernel = kernel_for(plan.work);
  TypedJob job{};
  job.origin = {origin_of(plan.dst, device), origin_of(plan.selector, device),
                origin_of(plan.src, device)};
  job.negated_channels = plan.negated_channels;
  job.limit = plan.face.rules != nullptr ? plan.face.gap_at : plan.index_limit;
  job.step = plan.face.rules != nullptr ? plan.face.gap : plan.index_stride;
  job.first_index = plan.first_index;
  job.numbers = plan.numbers;
  job.selector_size = static_cast<uint8_t>(plan.selector_size);
  job.reporter = reporter_of(plan);
  job.is_aligned = is_aligned(plan);

  Axis axes[most_job_axes];
  const int64_t size = int64_t{1} << size_shift_of(plan.numbers.dst);
  const int along_run = plan.run > size ? 1 : 0;
  axes[0] = {plan.run / size, size, 0, plan.reads_source() ? plan.source_bytes(size) : 0};
  std::copy_n(plan.axes, plan.rank, axes + along_run);
  job.rank = static_cast<uint8_t>(plan.rank + along_run);
  const int across = device.is_gpu() ? typed_crossing_axis(plan, device.sector_bytes) : 0;
  if (across != 0) {
    cut_into_tiles(across, axes, job);
  } else if (kernel == typed_combine) {
    cut_into_parts(axes, job);
  }

  FoldedAxis folded[most_folded_axes] = {};
  for (int k = 0; k < most_folded_axes; ++k) {
    if (plan.face.axis_of[k] < 0) continue;
    const BoundaryRules& rules = *plan.face.rules;
    FoldedAxis& axis = folded[job.folded_count];
    axis.rules = rules.axes[k];
    axis.first = plan.face.first[k];
    if (kernel == typed_ghosts) {
      std::copy_n(rules.ghosts[k], 2, axis.ghosts);
      job.has_corners = rules.has_corners;
    }
    if (k == plan.face.own) job.own = job.folded_count;
    job.axis_of[job.folded_count++] = static_cast<uint8_t>(plan.face.axis_of[k] + along_run);
  }

  if (kernel == typed_wall && plan.bytes() / size >= tuning::fewest_walked_wall_ghosts(device))
    cut_wall_into_parts(axes, job);

  GridAxis grid_axes[most_job_axes];
  job.items = 1;
  for (int i = 0; i < job.rank; ++i) {
    grid_axes[i] = {{axes[i].dst, axes[i].selector, axes[i].src}, divisor_of(axes[i].extent)};
    job.items *= static_cast<uint32_t>(axes[i].extent);
  }
  layout.kernel = first_typed_kernel + kernel;
  layout.has_tiles = across != 0;
  if (layout.has_tiles) {
    layout.threads = job.items << typed_tile_threads_shift;
  } else {
    layout.threads = static_cast<uint32_t>(divide_up(job.items, device.warp()) * device.warp());
  }

  layout.size = 0;
  const auto append = [&](const void* bytes, std::size_t count) {
    std::memcpy(layout.words + layout.size, bytes, count);
    layout.size += static_cast<uint32_t>((count + 7) / 8);
  };
  append(&job, sizeof job);
  append(grid_axes, job.rank * sizeof(GridAxis));
  append(folded, job.folded_count * sizeof(FoldedAxis));
  if (kernel != typed_wall) return;
  append(plan.face.rules->walls, 2 * sizeof(WallRule));
  append(plan.face.rules->constants, static_cast<std::size_t>(plan.face.rules->constant_bytes));
}

std::size_t TypedLaunch::take(Plans plans, const Device& device) noexcept {
  const Plan& first = *plans.first;
  threads = 0;
  uint32_t size = 0;
  std::size_t count = 0;
  for (const Plan& plan : plans) {
    // Where operands are a kernel's arguments, it has one of each.
    const bool joins = count < most_typed_jobs && plan.work == first.work &&
                       plan.work.where == where_folded &&
                       (device.takes_addresses || plan.src.handle == first.src.handle);
    if (count > 0 && !joins) break;
    TypedLayout layout;
    lay_out_typed(plan, device, layout);
    if (size + layout.size > std::size(packet.words)) break;
    std::copy_n(layout.words, layout.size, packet.words + size);
    kernel = first_typed_kernel + direct_kernel_for(plan);
    has_tiles = layout.has_tiles;
    threads += layout.threads;
    packet.places[count] = size;
    packet.ends[count++] = threads;
    size += layout.size;
  }
  std::fill(packet.ends + count - 1, std::end(packet.ends), UINT32_MAX);
  return count;
}

}  // namespace stridefill::detail::grid
