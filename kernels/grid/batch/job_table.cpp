#include "kernels/grid/batch/job_table.hpp"

#include <algorithm>
#include <cstring>

#include "core/plan/pieces.hpp"
#include "kernels/grid/tiles/geometry.hpp"
#include "kernels/grid/tuning.hpp"
#include "kernels/grid/typed/geometry.hpp"

namespace stridefill::detail::grid {

namespace {

/// A thread of a face takes more than one round only while the device stays full.
uint8_t rounds_shift_of(const FaceJob& job, int64_t stage_bytes, const Device& device) noexcept {
  const int64_t stage_threads = stage_bytes / (int64_t{job.width} * job.per_thread);
  uint8_t shift = 0;
  while (shift < tuning::largest_rounds_shift &&
         job.threads >> (shift + 1 + device.warp_shift) > 0 &&
         stage_threads >> (shift + 1) >= tuning::resident_threads(device)) {
    ++shift;
  }
  return shift;
}

}  // namespace

JobTable::JobTable(const Policy& policy, const Device& device) : policy_(policy), device_(device) {
  constexpr int most = 4096;
  policy_.stores_per_thread = std::min(tuning::batch_factor * policy.stores_per_thread, most);
  policy_.rows_per_item = std::min(tuning::batch_factor * policy.rows_per_item, most);
}

uint64_t JobTable::append(const void* bytes, std::size_t size) {
  const std::size_t at = contents_.size();
  contents_.resize(at + (size + 7) / 8);
  std::memcpy(contents_.data() + at, bytes, size);
  return 8 * at;
}

void JobTable::add(const Plan& plan, std::size_t number, int64_t stage_bytes,
                   const BufferSlots& buffers) {
  is_indexed_ = is_indexed_ || plan.work.is_indexed();
  reports_ = reports_ || plan.needs_indices_in_range();
  const std::size_t first_value = values_.size();
  for_each_piece(plan, most_job_bytes, [&](const Plan& piece) {
    if (piece.work == works::ghost_cells) {
      add_face(piece, stage_bytes, buffers);
    } else if (piece.work.is_typed()) {
      add_typed(piece, buffers);
    } else {
      add_job(piece, buffers);
    }
  });
  if (number >= values_of_.size()) values_of_.resize(number + 1);
  values_of_[number] = {first_value, values_.size()};
}

bool JobTable::add_alone(const Plan& plan) {
  if (plan.work.is_typed() || plan.bytes() < tuning::fewest_bytes_launched_alone) return false;
  bool has_tiles = false;
  for_each_piece(plan, most_job_bytes, [&](const Plan& piece) {
    TileJob tiles;
    has_tiles = has_tiles || lay_out_tiles(piece, policy_, device_, tiles) >= 0;
  });
  if (!has_tiles) return false;
  stages_.push_back({{}, {}, first_tile_kernel, &plan});
  if (contents_.empty()) contents_.push_back(0);  // A device cannot allocate an empty table.
  return true;
}

void JobTable::add_slot(uint32_t threads, int kernel, const BufferSlots& buffers) {
  const uint64_t units = ((threads - 1) >> device_.warp_shift) + 1;
  if (units_ + units > UINT32_MAX) close_launch();
  slots_.push_back({static_cast<uint32_t>(units),
                    static_cast<uint32_t>(contents_.size()),
                    static_cast<uint16_t>(kernel),
                    {buffers[0], buffers[1], buffers[2]}});
  units_ += units;
}

void JobTable::add_job(const Plan& piece, const BufferSlots& buffers) {
  Packet packet;
  const int kernel = lay_out_walk(piece, policy_, device_, packet);
  const Job& job = packet.job;
  add_slot(job.threads, kernel, buffers);
  append(&job, sizeof job);
  append(packet.axes, job.rank * sizeof(GridAxis));
  const auto parts = static_cast<std::size_t>(pattern_parts_of(job, kernel));
  const auto offset = static_cast<int64_t>(append(packet.pattern, parts * sizeof(uint32_t)));
  if (piece.work.what != what_pattern) return;
  const int bytes = 4 * job.pattern_parts;
  values_.push_back({piece.value, piece.period, bytes, offset});
  if (piece.work.which == which_matrix) {
    values_.push_back({piece.diagonal, piece.period, bytes, offset + bytes});
  }
}

void JobTable::add_face(const Plan& piece, int64_t stage_bytes, const BufferSlots& buffers) {
  FaceJob job;
  FaceAxis axes[most_face_axes];
  FaceRules rules;
  lay_out_face(piece, policy_, device_, stage_bytes, job, axes);
  job.rounds_shift = rounds_shift_of(job, stage_bytes, device_);
  add_slot(launched_threads(&job), face_kernel, buffers);
  append(&job, sizeof job);
  append(axes, job.rank * sizeof(FaceAxis));
  append(&rules, lay_out_rules(piece, rules));
}

void JobTable::add_typed(const Plan& piece, const BufferSlots& buffers) {
  TypedLayout layout;
  lay_out_typed(piece, device_, layout);
  add_slot(layout.threads, layout.kernel, buffers);
  append(layout.words, layout.size * sizeof(uint64_t));
}

void JobTable::close_launch() {
  const auto launched_before = [&](const Slot& a, const Slot& b) {
    return a.kernel_number < b.kernel_number &&
           (device_.one_kernel_per_launch || b.kernel_number >= first_typed_kernel);
  };
  // Jobs keep their order otherwise, which is that of their places in the table.
  std::sort(slots_.begin(), slots_.end(), [&](const Slot& a, const Slot& b) {
    return launched_before(a, b) || (!launched_before(b, a) && a.job < b.job);
  });
  for (auto first = slots_.begin(); first != slots_.end();) {
    const auto end = std::upper_bound(first, slots_.end(), *first, launched_before);
    add_launch(&*first, static_cast<std::size_t>(end - first));
    first = end;
  }
  slots_.clear();
  units_ = 0;
}

void JobTable::add_launch(Slot* slots, std::size_t count) {
  KernelSet kernels;
  uint32_t units = 0;
  for (std::size_t i = 0; i < count; ++i) {
    kernels.set(slots[i].kernel_number);
    units += std::exchange(slots[i].first_unit, units);
  }
  Launch launch{};
  launch.unit_shift = static_cast<uint32_t>(device_.warp_shift);
  launch.threads = uint64_t{units} << launch.unit_shift;
  // A few index entries for each job leave a thread a search of a step or two.
  while (units >> launch.index_shift > 4 * count) ++launch.index_shift;
  std::vector<uint32_t> index(std::size_t{(units - 1) >> launch.index_shift} + 2);
  uint32_t job = 0;
  for (std::size_t i = 0; i < index.size(); ++i) {
    while (job + 1 < count && slots[job + 1].first_unit <= i << launch.index_shift) ++job;
    index[i] = job;
  }
  launch.slots = append(slots, count * sizeof(Slot));
  launch.index = append(index.data(), index.size() * sizeof(uint32_t));
  stages_.push_back({launch, kernels, slots[0].kernel_number});
}

Plan JobTable::refill(const StoredValue& stored, const Operand& table) noexcept {
  Plan plan(Operation::fill, table, stored.period, stored.value);
  plan.dst.offset += stored.offset;
  plan.run = stored.bytes;
  return plan;
}

}  // namespace stridefill::detail::grid
