#include "backends/host/host_work.hpp"

#include <algorithm>
#include <fstream>

#include "core/interface/message.hpp"
#include "kernels/host/kernel_choice.hpp"
#include "kernels/host/runs/index_check.hpp"

namespace stridefill::detail {
namespace {

using std::int64_t;

/// A scattered run costs about as much as this many contiguous bytes, however short it is.
constexpr int64_t least_run_weight = 8;
/// Waking a team of threads takes a few microseconds, in which one thread writes about this much.
constexpr int64_t inline_bytes = int64_t{256} << 10;
/// Shares meet at multiples of this, so that few cache lines have two writers.
constexpr int64_t share_unit = 4096;

/// The cost of one of a plan's bytes, as a multiple of one in a long fill.
int64_t weight_of_byte(const Plan& plan) noexcept {
  const int64_t shortness =
      plan.run >= least_run_weight ? 1 : (least_run_weight - 1) / plan.run + 1;
  const bool reads = plan.work.what == what_source || plan.work.is_typed();
  if (!reads || plan.work.which == which_masked) return shortness;
  // A copy reads as much as it writes. The ends of a row cost whole cache lines for a few runs.
  const bool row_ends = plan.work.where == where_folded && plan.run < host::cache_line &&
                        plan.face.axis_of[plan.face.own] == 0;
  return shortness * (row_ends ? 3 : 2);
}

/// The faces of one halo differ in cost by more than weights can tell, and touch the same cache
/// lines. So each thread takes the same portion of each.
bool is_one_halo(Plans plans) noexcept {
  return plans.count <= most_folded_axes &&
         std::all_of(plans.begin(), plans.end(),
                     [](const Plan& plan) { return plan.work.where == where_folded; });
}

/// Where the share of this number starts, when `total` is divided into so many.
int64_t start_of_share(int64_t total, int share, int shares) noexcept {
  if (share == shares) return total;
  const int64_t unit = total >= 16 * share_unit * shares ? share_unit : 1;
  return (total / shares * share + total % shares * share / shares) / unit * unit;
}

}  // namespace

Policy host_policy(int threads) {
  Policy policy;
  policy.store_bytes = 64;
  policy.stores_per_thread = policy.rows_per_item = 1;
  policy.streaming_bytes = host::streaming_bytes(threads);
  policy.inline_bytes = inline_bytes;
  return policy;
}

std::string host_name() {
  std::string model = "CPU";
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.rfind("model name", 0) != 0) continue;
    model = line.substr(std::min(line.find(':') + 2, line.size()));
    break;
  }
  return concatenate(model, " (", host::simd_target(), ")");
}

HostWork::HostWork(Plans plans, int64_t* ends, const Policy& policy) : plans_(plans), ends_(ends) {
  int64_t weight = 0;
  int64_t bytes = 0;
  for (const Plan& plan : plans) {
    const int64_t plan_bytes = plan.bytes();
    host::check_has_kernel(plan);
    weight += plan_bytes * weight_of_byte(plan);
    ends[&plan - plans.first] = weight;
    // A source takes its part of the cache too.
    const bool copies = plan.work == works::copy || plan.work == works::combine;
    bytes += plan_bytes + (copies ? plan.source_bytes(plan_bytes) : 0);
    if (plan.needs_indices_in_range()) {
      list_bytes_ += host::ListToCheck(plan).count * plan.selector_size;
    }
  }
  const bool streaming = bytes >= policy.streaming_bytes;
  stores_ = {policy.store_bytes, streaming, !streaming && bytes <= host::first_level_budget()};
  small_ = weight < policy.inline_bytes;
  lists_are_small_ = list_bytes_ < policy.inline_bytes;
}

HostWork::HostWork(const host::HaloGrid& halo, const Policy& policy) noexcept
    : halo_(&halo),
      stores_{policy.store_bytes, false},
      small_(2 * halo.cost() < policy.inline_bytes) {}

HostWork HostWork::check_of_lists(std::atomic<const Plan*>& stray) const noexcept {
  HostWork check = after_check_of_lists(stray);
  check.writes_ = false;
  check.small_ = lists_are_small_;
  return check;
}

HostWork HostWork::after_check_of_lists(std::atomic<const Plan*>& stray) const noexcept {
  HostWork both = *this;
  both.stray_ = &stray;
  return both;
}

bool HostWork::check_share(int share, int shares) const {
  if (stray_ == nullptr) return true;
  for (const Plan& plan : plans_) {
    if (!plan.needs_indices_in_range()) continue;
    const int64_t count = host::ListToCheck(plan).count;
    const int64_t begin = shares == 1 ? 0 : start_of_share(count, share, shares);
    if (host::has_stray_index(plan, begin, start_of_share(count, share + 1, shares))) {
      stray_->store(&plan, std::memory_order_relaxed);
      return false;
    }
  }
  return writes_;
}

std::ptrdiff_t HostWork::run_whole_halo(const Plan* first, const Plan* end) const noexcept {
  const auto is_face = [&](const Plan& plan) { return plan.face.rules == first->face.rules; };
  if (first != plans_.begin() && is_face(first[-1])) return 0;
  const Plan* const after = std::find_if_not(first, plans_.end(), is_face);
  if (after > end) return 0;
  host::HaloGrid halo;
  if (std::none_of(first, after, [&](const Plan& face) { return halo.lay_out(face); })) return 0;
  host::write_whole_halo(halo, stores_);
  return after - first;
}

void HostWork::run_all() const {
  if (halo_ != nullptr) return host::write_whole_halo(*halo_, stores_);
  if (!check_share(0, 1)) return;
  for (const Plan* plan = plans_.begin(); plan != plans_.end();) {
    const auto done = plan->work == works::ghost_cells ? run_whole_halo(plan, plans_.end()) : 0;
    if (done == 0) host::run_piece(*plan, 0, plan->bytes(), stores_);
    plan += std::max<std::ptrdiff_t>(done, 1);
  }
}

void HostWork::run_share(int share, int shares) const {
  if (shares == 1) return run_all();
  if (!check_share(share, shares)) return;
  if (is_one_halo(plans_)) {
    for (const Plan& face : plans_) {
      const int64_t bytes = face.bytes();
      host::run_piece(face, start_of_share(bytes, share, shares),
                      start_of_share(bytes, share + 1, shares), stores_);
    }
    return;
  }
  const int64_t total = ends_[plans_.count - 1];
  const int64_t begin = start_of_share(total, share, shares);
  const int64_t end = start_of_share(total, share + 1, shares);
  const int64_t* plan_end = std::upper_bound(ends_, ends_ + plans_.count, begin);
  const Plan* const first_unfinished =
      plans_.first + (std::upper_bound(plan_end, ends_ + plans_.count, end) - ends_);
  for (int64_t at = begin; at < end; ++plan_end) {
    const Plan& plan = plans_.first[plan_end - ends_];
    const int64_t start = plan_end == ends_ ? 0 : plan_end[-1];
    const bool starts_face = at == start && plan.work == works::ghost_cells;
    if (const auto done = starts_face ? run_whole_halo(&plan, first_unfinished) : 0; done > 0) {
      plan_end += done - 1;
    } else {
      const int64_t weight = weight_of_byte(plan);
      host::run_piece(plan, (at - start) / weight, (std::min(end, *plan_end) - start) / weight,
                      stores_);
    }
    at = *plan_end;
  }
}

std::string HostWork::explain(const Plan& plan, const Policy& policy, int threads) {
  int64_t end = 0;
  const HostWork work({&plan, 1}, &end, policy);
  std::string kernel = host::explain(plan, work.stores_);
  if (host::HaloGrid().lay_out(plan)) kernel += ", or the whole halo if one thread has every face";
  if (threads == 1) return kernel + "; on the calling thread";
  if (work.small_) return kernel + "; on the calling thread, being below the policy's inline_bytes";
  return concatenate(kernel, "; in ", threads, " contiguous shares");
}

}  // namespace stridefill::detail
