#include "plan.hpp"

#include <algorithm>
#include <set>

#include "patterns/agreement.hpp"
#include "patterns/rule_calls.hpp"

namespace stridefill::mpi {
namespace {

using detail::HaloKind;
using std::size_t;

/// How many plans are kept: the most while they have this many calls together, which take about a
/// kilobyte each, and always the least.
constexpr size_t most_plans = 256;
constexpr size_t most_calls = 32768;
constexpr size_t least_plans = 8;
/// Plans also grow as they run, so they are weighed after so many runs.
constexpr size_t runs_between_trims = 64;
/// Arrays that are alike here may differ on a neighbour. A plan keeps so many of those cases.
constexpr size_t most_receptions = 16;

Span span_of(const Bytes& bytes) noexcept { return {bytes.data(), bytes.size()}; }

Place in_slot(Descriptor cells, int slot) noexcept {
  cells.memory = {};
  return {{Slot::Kind::array, slot}, cells};
}

void set_depths(Block& block, const Depths* depths) noexcept {
  if (depths == nullptr) return guess_depths(block);
  for (int axis = 0; axis < block.axis_count; ++axis) {
    for (const int side : {low, high}) block.axes[axis].sides[side].depth = (*depths)[axis][side];
  }
}

void check_origin(const detail::HaloFacts& halo) {
  const int channels = halo.array.channel_axis;
  const std::int64_t axis =
      halo.listed_axis + (channels >= 0 && halo.listed_axis >= channels ? 1 : 0);
  if ((halo.array.shifted_axes >> axis & 1) == 0) return;
  refuse_halo(axis_number(halo.listed_axis), " of the array does not begin at 0, but lists count ",
              "from there; pass a view of it that does");
}

}  // namespace

Plan::Plan(const char* operation, const Setting& setting, const std::vector<Listed>& halos,
           const Manifest& manifest)
    : topology_(setting.topology),
      key_(manifest.key()),
      structure_(manifest.description().structure) {
  const int verb = Reader(structure_).next<int>();
  const auto op = verb == 0 ? std::nullopt : std::optional(static_cast<Op>(verb - 1));
  for (const Listed& listed : halos) {
    if (listed.halo->kind == HaloKind::parts) continue;
    naming(operation, listed.name, [&] { check_halo(setting, *listed.halo, op); });
  }
  outline_ = read_outline(span_of(structure_));
  int slot = 0;
  for (size_t i = 0; i < halos.size(); ++i) {
    const detail::HaloFacts& facts = *halos[i].halo;
    Block& block = outline_.halos[i].block;
    halos_.push_back({halos[i].name, {}, {}, facts.connection});
    if (facts.kind == HaloKind::parts) continue;
    naming(operation, halos[i].name, [&] {
      if (facts.kind == HaloKind::grid) return check_walls(block, op.has_value());
      check_listed_axis(facts.connection->lists, block, facts.listed_axis);
      check_origin(facts);
    });
    take_arrays(halos_.back(), facts, block, slot);
    if (!op) set_depths(block, halos[i].depths);
  }
  Script script = pack(outline_);
  for (const auto& [rank, bytes] : script.message_bytes()) {
    if (rank != topology_.rank) peers_.push_back(rank);
  }
  sending_ = sending_of(outline_, script);
  rooms_.resize(peers_.size());
}

/// Numbers the slots as the manifest lists the arrays.
void Plan::take_arrays(Halo& halo, const detail::HaloFacts& facts, const Block& block,
                       int& slot) const {
  halo.array = in_slot(with_channels_last(facts.array), slot++);
  for (int axis = 0; axis < block.axis_count; ++axis) {
    for (const int side : {low, high}) {
      const BlockSide& wall = block.axes[axis].sides[side];
      if (wall.rule.source != Rule::Source::array) continue;
      const Side& given = side == low ? facts.rules.low_side(axis) : facts.rules.high_side(axis);
      const Descriptor slab =
          broadcast_over_slab(*given.value()->array(), facts.array, axis, wall.width);
      halo.walls.push_back({axis, side, in_slot(slab, slot++)});
    }
  }
}

/// A later halo is unpacked after others, which may have written what it sends.
int Plan::direct_rank(size_t halo) const {
  return halo == 0 && halos_[0].connection.lock()->parts.may_copy_directly ? topology_.rank : -1;
}

Script Plan::pack(const Outline& outline) const {
  Script script;
  for (size_t i = 0; i < halos_.size(); ++i) {
    const Halo& halo = halos_[i];
    const HaloOutline& own = outline.halos[i];
    if (own.kind == HaloKind::parts) {
      pack_parts(halo.connection.lock()->parts, direct_rank(i), script);
    } else if (own.kind == HaloKind::lists) {
      pack_lists(halo.connection.lock()->lists, halo.array, static_cast<int>(own.listed_axis),
                 outline.op.has_value(), script);
    } else if (outline.op) {
      pack_deposits(own.block, halo.array, topology_, *outline.op, script);
    } else {
      pack_ghosts({topology_.rank, &own.block, halo.walls}, halo.array, topology_, script);
    }
  }
  return script;
}

Sending Plan::sending_of(const Outline& outline, Script& script) const {
  Sending sending{with_depths(structure_, outline), {}, 0, Program(script)};
  for (const auto& [rank, bytes] : script.message_bytes()) {
    if (rank == topology_.rank) {
      sending.own_bytes = bytes;
    } else {
      sending.bytes.push_back(bytes);
    }
  }
  return sending;
}

size_t Plan::place_of(int rank) const noexcept {
  return static_cast<size_t>(std::lower_bound(peers_.begin(), peers_.end(), rank) - peers_.begin());
}

Neighbourhood Plan::neighbourhood(size_t halo, const Reception& reception) const {
  const Block& block = outline_.halos[halo].block;
  Neighbourhood around{{here, {topology_.rank, &block, halos_[halo].walls}}};
  for (const auto& [direction, rank] : topology_.neighbours) {
    if (!meets(block, topology_, direction, outline_.op.has_value())) continue;
    around.insert({direction, {rank, &reception.outlines[place_of(rank)].halos[halo].block}});
  }
  return around;
}

/// A peer of one halo need not be one of another. Their blocks are compared all the same, since one
/// of the two ranks may take it for one.
void Plan::check(const char* operation, const Reception& reception) const {
  for (size_t peer = 0; peer < peers_.size(); ++peer) {
    check_same_run(operation, outline_, reception.outlines[peer], peers_[peer]);
  }
  for (size_t i = 0; i < halos_.size(); ++i) {
    const HaloOutline& own = outline_.halos[i];
    naming(operation, halos_[i].name, [&] {
      for (size_t peer = 0; peer < peers_.size(); ++peer) {
        const HaloOutline& theirs = reception.outlines[peer].halos[i];
        check_same_halo(own, theirs, peers_[peer]);
        if (own.kind == HaloKind::lists &&
            halos_[i].connection.lock()->lists.links.count(peers_[peer]) > 0) {
          check_slices(own.block, theirs.block, static_cast<int>(own.listed_axis), peers_[peer]);
        }
      }
      if (own.kind != HaloKind::grid) return;
      for (const auto& [direction, rank] : topology_.neighbours) {
        if (!std::binary_search(peers_.begin(), peers_.end(), rank)) continue;
        check_agreement(own.block, reception.outlines[place_of(rank)].halos[i].block, direction,
                        rank, outline_.op.has_value());
      }
    });
  }
}

void Plan::unpack(size_t halo, Reception& reception, Script& script) const {
  const HaloOutline& own = outline_.halos[halo];
  const Place& array = halos_[halo].array;
  const auto connection = halos_[halo].connection.lock();
  script.write_fixed_memory(own.kind == HaloKind::parts);
  if (own.kind == HaloKind::parts)
    return unpack_parts(connection->parts, direct_rank(halo), script);
  if (own.kind == HaloKind::lists) {
    std::map<int, const Block*> senders{{topology_.rank, &own.block}};
    for (size_t peer = 0; peer < peers_.size(); ++peer) {
      senders[peers_[peer]] = &reception.outlines[peer].halos[halo].block;
    }
    return unpack_lists(connection->lists, array, static_cast<int>(own.listed_axis), outline_.op,
                        senders, script);
  }
  Neighbourhood around = neighbourhood(halo, reception);
  if (outline_.op) return unpack_deposits(around, array, *outline_.op, script);
  unpack_ghosts(around, array, script);
  const bool sweeps = needs_sweep(around);
  reception.grids.push_back({std::move(around), array, sweeps});
}

void Plan::find_shortfalls(Reception& reception) const {
  std::set<size_t> from;
  std::set<size_t> to;
  for (const Reception::Grid& grid : reception.grids) {
    const Block& own = *grid.around.at(here).block;
    for (const auto& [direction, nearby] : grid.around) {
      if (sends_too_little(own, *nearby.block, direction)) to.insert(place_of(nearby.rank));
      if (sends_too_little(*nearby.block, own, opposite(direction)))
        from.insert(place_of(nearby.rank));
    }
  }
  reception.short_from.assign(from.begin(), from.end());
  reception.short_to.assign(to.begin(), to.end());
  if (to.empty()) return;
  Outline exact = outline_;
  auto grid = reception.grids.begin();
  for (HaloOutline& halo : exact.halos) {
    if (halo.kind == HaloKind::grid) learn_depths(halo.block, (grid++)->around);
  }
  Script script = pack(exact);
  reception.again = sending_of(exact, script);
}

Reception& Plan::reception(const char* operation, const std::vector<Span>& told) {
  const auto is_same = [](const Bytes& kept, const Span& given) {
    return std::equal(kept.begin(), kept.end(), given.first, given.first + given.count);
  };
  const auto found =
      std::find_if(receptions_.begin(), receptions_.end(), [&](const Reception& kept) {
        return std::equal(kept.told.begin(), kept.told.end(), told.begin(), is_same);
      });
  if (found != receptions_.end()) {
    receptions_.splice(receptions_.begin(), receptions_, found);
    return receptions_.front();
  }
  std::list<Reception> fresh(1);
  Reception& reception = fresh.front();
  for (const Span& given : told) {
    reception.told.emplace_back(given.first, given.first + given.count);
    reception.outlines.push_back(read_outline(given));
  }
  check(operation, reception);
  Script script;
  for (size_t i = 0; i < halos_.size(); ++i) unpack(i, reception, script);
  reception.scratch_bytes = script.scratch_bytes();
  reception.unpacking = Program(script);
  find_shortfalls(reception);
  if (receptions_.size() == most_receptions) receptions_.pop_back();
  receptions_.splice(receptions_.begin(), fresh);
  return receptions_.front();
}

bool Plan::is_stale() const noexcept {
  for (size_t i = 0; i < halos_.size(); ++i) {
    if (outline_.halos[i].kind != HaloKind::grid && halos_[i].connection.expired()) return true;
  }
  return false;
}

size_t Plan::weight() const noexcept {
  size_t calls = halos_.size() + sending_.packing.weight();
  for (const Reception& reception : receptions_) {
    calls +=
        halos_.size() * peers_.size() + reception.unpacking.weight() + reception.rules.weight();
    if (reception.again) calls += reception.again->packing.weight();
  }
  return calls;
}

Plan& Plans::find(const char* operation, const Setting& setting, const std::vector<Listed>& halos,
                  const Manifest& manifest) {
  const auto found = std::find_if(latest_.begin(), latest_.end(),
                                  [&](const Plan& plan) { return plan.key() == manifest.key(); });
  const bool is_new = found == latest_.end();
  if (is_new) {
    latest_.emplace_front(operation, setting, halos, manifest);
  } else {
    latest_.splice(latest_.begin(), latest_, found);
  }
  if (is_new || ++runs_since_trim_ == runs_between_trims) trim(setting.queue);
  return latest_.front();
}

void Plans::drop_stale(const Queue& queue) {
  detail::wait_for(queue);  // A kernel may still be reading a plan's table.
  latest_.remove_if([](const Plan& plan) { return plan.is_stale(); });
}

void Plans::trim(const Queue& queue) {
  runs_since_trim_ = 0;
  size_t count = 0;
  size_t calls = 0;
  const auto first_dropped = std::find_if(latest_.begin(), latest_.end(), [&](const Plan& plan) {
    calls += plan.weight();
    return ++count > least_plans && (count > most_plans || calls > most_calls);
  });
  if (first_dropped == latest_.end()) return;
  detail::wait_for(queue);
  latest_.erase(first_dropped, latest_.end());
}

}  // namespace stridefill::mpi
