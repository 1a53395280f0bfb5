#include "backends/host/host_work.hpp"

#include <algorithm>
#include <fstream>
#include <numeric>

#include "core/interface/message.hpp"
#include "kernels/host/ghosts/halo_slabs.hpp"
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

/// Weights miss a plan's cost by a factor of several, so a plan is heavy once a share has room for
/// only so few like it. Each thread then has a piece of it to start, which needs a least weight.
constexpr int64_t light_plans_in_share = 8;
constexpr int64_t least_piece_weight = 2048;
/// A whole halo costs threads much less than its faces do, even if one slab takes so many shares.
constexpr int64_t most_shares_in_slab = 3;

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

HostWork::HostWork(Plans plans, Load* loads, const Policy& policy, int threads)
    : plans_(plans), loads_(loads) {
  bool has_faces = false;
  int64_t weight = 0;
  int64_t bytes = 0;
  for (const Plan& plan : plans) {
    const int64_t plan_bytes = plan.bytes();
    host::check_has_kernel(plan);
    Load& load = loads[&plan - plans.first];
    load = {plan_bytes * weight_of_byte(plan)};
    weight += load.end;
    has_faces = has_faces || plan.work == works::ghost_cells;
    // A source takes its part of the cache too.
    const bool copies = plan.work == works::copy || plan.work == works::combine;
    bytes += plan_bytes + (copies ? plan.source_bytes(plan_bytes) : 0);
    if (plan.needs_indices_in_range()) {
      list_bytes_ += host::ListToCheck(plan).count * plan.selector_size;
    }
  }
  const bool streaming = bytes >= policy.streaming_bytes;
  stores_ = {policy.store_bytes, streaming, !streaming && bytes <= host::first_level_budget()};
  if (has_faces) weight = join_faces(loads, weight, weight < policy.inline_bytes ? 1 : threads);
  small_ = weight < policy.inline_bytes;
  lists_are_small_ = list_bytes_ < policy.inline_bytes;
  if (!small_) lay_end_to_end(loads, weight, threads);
}

bool HostWork::divides(const host::HaloGrid& halo, int threads) noexcept {
  return host::HaloSlabs(halo).parallelism() * most_shares_in_slab >= threads;
}

int64_t HostWork::join_faces(Load* loads, int64_t total, int threads) const noexcept {
  const int64_t share = total / threads + 1;
  for (const Plan* first = plans_.begin(); first != plans_.end();) {
    const Plan* const end = std::find_if(first + 1, plans_.end(), [&](const Plan& plan) {
      return plan.face.rules != first->face.rules;
    });
    host::HaloGrid halo;
    if (std::any_of(first, end, [&](const Plan& face) { return halo.lay_out(face); })) {
      Load* const own = loads + (first - plans_.first);
      const int64_t weight = std::accumulate(own, own + (end - first), int64_t{0},
                                             [](int64_t sum, Load load) { return sum + load.end; });
      if (threads == 1 || divides(halo, static_cast<int>(weight / share) + 1)) {
        std::fill(own, own + (end - first), Load{0, Load::nothing});
        loads[halo.plan - plans_.first] = {halo.cost(), Load::whole_halo};
        total += halo.cost() - weight;
      }
    }
    first = end;
  }
  return total;
}

void HostWork::lay_end_to_end(Load* loads, int64_t total, int threads) noexcept {
  const int64_t least_heavy =
      std::max(total / threads / light_plans_in_share, threads * least_piece_weight);
  int64_t end = 0;
  for (std::size_t i = 0; i < plans_.count; ++i) {
    loads[i].is_heavy = loads[i].end >= least_heavy;
    if (loads[i].is_heavy) {
      const auto number = static_cast<int64_t>(i);
      heavy_ = {heavy_.end == 0 ? number : heavy_.first, number + 1};
    } else {
      end += loads[i].end;
    }
    loads[i].end = end;
  }
}

HostWork::HostWork(const host::HaloGrid& halo, const Policy& policy) noexcept
    : halo_(&halo), stores_{policy.store_bytes, false}, small_(halo.cost() < policy.inline_bytes) {}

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

inline void HostWork::run_portion(std::size_t plan, host::Portion portion) const noexcept {
  const Plan& own = plans_.first[plan];
  if (loads_[plan].part == Load::whole_halo) {
    host::HaloGrid halo;
    halo.lay_out(own);
    return host::write_whole_halo(halo, portion, stores_);
  }
  const host::Range bytes = portion.of(own.bytes());
  host::run_piece(own, bytes.first, bytes.end, stores_);
}

void HostWork::run_all() const {
  if (halo_ != nullptr) return host::write_whole_halo(*halo_, host::Portion::whole(), stores_);
  if (!check_share(0, 1)) return;
  for (std::size_t i = 0; i < plans_.count; ++i) {
    if (loads_[i].part != Load::nothing) run_portion(i, host::Portion::whole());
  }
}

void HostWork::run_share(int share, int shares) const {
  if (shares == 1) return run_all();
  if (halo_ != nullptr) return host::write_whole_halo(*halo_, {share, share + 1, shares}, stores_);
  if (!check_share(share, shares)) return;
  const auto own_of = [&](int64_t total) {
    return host::Portion{start_of_share(total, share, shares),
                         start_of_share(total, share + 1, shares), total};
  };
  for (int64_t i = heavy_.first; i < heavy_.end; ++i) {
    if (loads_[i].is_heavy)
      run_portion(static_cast<std::size_t>(i), own_of(plans_.first[i].bytes()));
  }
  const host::Portion own = own_of(loads_[plans_.count - 1].end);
  const Load* load = std::upper_bound(loads_, loads_ + plans_.count, own.begin,
                                      [](int64_t at, const Load& each) { return at < each.end; });
  for (int64_t at = own.begin; at < own.end; at = load++->end) {
    const int64_t start = load == loads_ ? 0 : load[-1].end;
    if (load->end == start) continue;
    run_portion(static_cast<std::size_t>(load - loads_),
                {at - start, std::min(own.end, load->end) - start, load->end - start});
  }
}

std::string HostWork::explain(const Plan& plan, const Policy& policy, int threads) {
  Load load{};
  const HostWork work({&plan, 1}, &load, policy, threads);
  std::string kernel = host::explain(plan, work.stores_);
  if (load.part == Load::whole_halo)
    kernel = "kernel: whole halo, which writes the other faces too";
  if (threads == 1) return kernel + "; on the calling thread";
  if (work.small_) return kernel + "; on the calling thread, being below the policy's inline_bytes";
  return concatenate(kernel, "; in ", threads, " contiguous shares");
}

}  // namespace stridefill::detail
