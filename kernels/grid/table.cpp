#include "kernels/grid/table.hpp"

#include <cstring>

namespace stridefill::detail::grid {

using std::uint32_t;
using std::uint64_t;

JobTable::JobTable(const Policy& policy, const Device& device) : policy_(policy), device_(device) {
  // A thread has its job to find and to load, which takes more stores to repay.
  constexpr int most = 4096;
  policy_.stores_per_thread = std::min(2 * policy.stores_per_thread, most);
  policy_.rows_per_item = std::min(2 * policy.rows_per_item, most);
}

uint64_t JobTable::append(const void* bytes, std::size_t size) {
  const std::size_t at = words_.size();
  words_.resize(at + (size + 7) / 8);
  std::memcpy(&words_[at], bytes, size);
  return 8 * at;
}

void JobTable::add(const Plan& plan, std::size_t number, const BufferSlots& buffers) {
  const std::size_t first_pattern = patterns_.size();
  for_each_piece(plan, [&](const Plan& piece) {
    Packet packet;
    lay_out(piece, policy_, device_, packet);
    std::memcpy(packet.job.buffers, buffers.data(), sizeof buffers);
    add_job(piece, packet);
  });
  if (number >= patterns_of_.size()) patterns_of_.resize(number + 1);
  patterns_of_[number] = {first_pattern, patterns_.size()};
}

void JobTable::add_job(const Plan& plan, const Packet& packet) {
  const Job& job = packet.job;
  const uint64_t units = ((job.threads - 1) >> device_.warp_shift) + 1;
  if (units_ + units > UINT32_MAX) close_launch();
  slots_.push_back({static_cast<uint32_t>(units_), static_cast<uint32_t>(words_.size())});
  units_ += units;
  only_fills_ = only_fills_ && job.action == Action::fill;

  append(&job, sizeof job);
  append(packet.axes, job.rank * sizeof(GridAxis));
  const auto offset = static_cast<std::int64_t>(
      append(packet.pattern, sizeof(uint32_t) * static_cast<std::size_t>(pattern_words_of(job))));
  const int bytes = 4 * job.pattern_words;
  patterns_.push_back({plan.value, plan.period, bytes, offset});
  if (job.action == Action::identity) {
    patterns_.push_back({plan.diagonal, plan.period, bytes, offset + bytes});
  }
}

void JobTable::close_launch() {
  if (slots_.empty()) return;
  Launch launch{};
  launch.unit_shift = static_cast<uint32_t>(device_.warp_shift);
  launch.threads = units_ << launch.unit_shift;
  // A few index entries for each job leave a thread a search of a step or two.
  while (units_ >> launch.index_shift > 4 * slots_.size()) ++launch.index_shift;
  std::vector<uint32_t> index(((units_ - 1) >> launch.index_shift) + 2);
  uint32_t job = 0;
  for (std::size_t i = 0; i < index.size(); ++i) {
    while (job + 1 < slots_.size() && slots_[job + 1].first_unit <= i << launch.index_shift) ++job;
    index[i] = job;
  }
  launch.slots = append(slots_.data(), slots_.size() * sizeof(Slot));
  launch.index = append(index.data(), index.size() * sizeof(uint32_t));
  stages_.push_back({launch, only_fills_});
  slots_.clear();
  units_ = 0;
  only_fills_ = true;
}

Plan JobTable::refill(const Pattern& pattern, const Operand& table) noexcept {
  Plan plan{};
  plan.operation = Operation::fill;
  plan.action = Action::fill;
  plan.dst = table;
  plan.dst.offset += pattern.offset;
  plan.run = pattern.bytes;
  plan.period = pattern.period;
  plan.value = pattern.value;
  return plan;
}

}  // namespace stridefill::detail::grid
