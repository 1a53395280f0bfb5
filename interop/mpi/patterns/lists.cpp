#include "lists.hpp"

#include <algorithm>
#include <unordered_map>

#include "agreement.hpp"
#include "interop/mpi/errors.hpp"

namespace stridefill::mpi {
namespace {

using detail::GivenList;
using std::int64_t;
using std::size_t;
using List = std::vector<int64_t>;

Indices add_to_table(const List& list, List& table) {
  if (list.empty()) return {};
  const auto [lowest, highest] = std::minmax_element(list.begin(), list.end());
  Indices indices{{*lowest, *highest - *lowest + 1}, static_cast<int64_t>(list.size())};
  const auto jumps = [](int64_t index, int64_t next) { return next != index + 1; };
  if (std::adjacent_find(list.begin(), list.end(), jumps) == list.end()) return indices;
  indices.at = static_cast<int64_t>(table.size());
  for (const int64_t index : list) table.push_back(index - indices.span.first);
  return indices;
}

std::map<int, List> joined(const std::vector<GivenList>& calls, int ranks, const char* verb) {
  std::map<int, List> lists;
  for (const GivenList& call : calls) {
    if (call.indices.empty()) continue;
    if (call.rank < 0 || call.rank >= ranks) {
      refuse_halo("a list is ", verb, " rank ", call.rank, ", but the communicator has ", ranks,
                  " ranks, counted from 0");
    }
    for (const int64_t index : call.indices) {
      if (index >= 0 && index < INT64_MAX) continue;
      refuse_halo("the list that is ", verb, " rank ", call.rank, " holds ", ordinal(index),
                  ", but indices count from ", ordinal(0));
    }
    List& list = lists[call.rank];
    list.insert(list.end(), call.indices.begin(), call.indices.end());
  }
  return lists;
}

/// One index that occurs twice, if any does.
std::optional<int64_t> repeated_in(List list) {
  std::sort(list.begin(), list.end());
  const auto found = std::adjacent_find(list.begin(), list.end());
  return found != list.end() ? std::optional(*found) : std::nullopt;
}

void check_ghosts_differ(const std::map<int, List>& ghosts) {
  List all;
  for (const auto& [rank, list] : ghosts) all.insert(all.end(), list.begin(), list.end());
  if (const auto index = repeated_in(std::move(all))) {
    refuse_halo("ghost ", ordinal(*index), " is received twice; name each ghost once");
  }
}

/// The ranks in the order of the calls, if each has its calls together and no index twice.
std::optional<std::vector<int>> plain_order(const std::vector<GivenList>& calls,
                                            const std::map<int, List>& owned) {
  std::vector<int> ranks;
  for (const GivenList& call : calls) {
    if (!call.indices.empty() && (ranks.empty() || ranks.back() != call.rank))
      ranks.push_back(call.rank);
  }
  const auto repeats = [](const auto& link) { return repeated_in(link.second).has_value(); };
  if (ranks.size() > owned.size() || std::any_of(owned.begin(), owned.end(), repeats)) return {};
  return ranks;
}

/// Round `n` has each owner's `n`th slice, in the order of the calls.
std::vector<Lists::Round> rounds_by_occurrence(const std::vector<GivenList>& calls, List& table) {
  std::map<std::pair<int64_t, int>, std::pair<List, List>> groups;
  std::unordered_map<int64_t, int64_t> occurrences;
  std::map<int, int64_t> next_slice;
  for (const GivenList& call : calls) {
    for (const int64_t owner : call.indices) {
      auto& [slices, owners] = groups[{occurrences[owner]++, call.rank}];
      slices.push_back(next_slice[call.rank]++);
      owners.push_back(owner);
    }
  }
  std::vector<Lists::Round> rounds;
  rounds.reserve(groups.size());
  for (const auto& [key, group] : groups) {
    const Indices slices = add_to_table(group.first, table);
    rounds.push_back({key.second, slices, add_to_table(group.second, table)});
  }
  return rounds;
}

/// The steps of one halo.
class ListSteps {
 public:
  ListSteps(const Lists& lists, int axis, Script& script)
      : lists_(lists), axis_(axis), script_(script) {}

  void gather(const Place& to, const Place& from, const Indices& indices, int phase = 0) const {
    add(Step::Kind::gather, to, from.slice(axis_, indices.span), indices, phase);
  }

  void scatter(const Place& to, const Indices& indices, const Place& from, int phase = 0) const {
    add(Step::Kind::scatter, to.slice(axis_, indices.span), from, indices, phase);
  }

  Place parcel(int rank, const Place& array, int64_t count, const MemoryOrder& order) const {
    Box box = array.whole();
    box[axis_].count = count;
    return script_.parcel(rank, array.cells, box, order);
  }

 private:
  void add(Step::Kind kind, const Place& to, const Place& from, const Indices& indices,
           int phase) const {
    if (indices.at == Indices::consecutive) return script_.copy(to, from, phase);
    Descriptor list = Place{{}, lists_.table}.slice(0, {indices.at, indices.count}).cells;
    list.has_along = true;
    list.along[0] = static_cast<std::int8_t>(axis_);
    list.skipping = true;  // They are known to be in range, so no run need check them.
    script_.add({kind, to, from, list, nullptr, phase});
  }

  const Lists& lists_;
  int axis_;
  Script& script_;
};

}  // namespace

Lists plan_lists(const std::vector<GivenList>& sent, const std::vector<GivenList>& received,
                 int ranks, List& table) {
  const std::map<int, List> owned = joined(sent, ranks, "sent to");
  const std::map<int, List> ghosts = joined(received, ranks, "received from");
  check_ghosts_differ(ghosts);
  Lists lists;
  for (const auto& [rank, list] : owned) lists.links[rank].owned = add_to_table(list, table);
  for (const auto& [rank, list] : ghosts) lists.links[rank].ghosts = add_to_table(list, table);
  for (const auto& [rank, link] : lists.links) {
    for (const Range& span : {link.owned.span, link.ghosts.span}) {
      lists.least_extent = std::max(lists.least_extent, span.first + span.count);
    }
  }
  if (const auto order = plain_order(sent, owned)) {
    for (const int rank : *order) {
      const Indices& owners = lists.links[rank].owned;
      lists.rounds.push_back({rank, {{0, owners.count}, owners.count}, owners});
    }
  } else {
    lists.rounds = rounds_by_occurrence(sent, table);
  }
  return lists;
}

std::map<int, Bytes> offers_of(const Lists& lists) {
  std::map<int, Bytes> offers;
  for (const auto& [rank, link] : lists.links) put(offers[rank], link.owned.count);
  return offers;
}

void check_offers(const Lists& lists, const std::map<int, Bytes>& offers) {
  const auto check = [&](int rank) {
    const auto offer = offers.find(rank);
    const auto link = lists.links.find(rank);
    const int64_t sent = offer != offers.end() ? Reader(offer->second).next() : 0;
    const int64_t received = link != lists.links.end() ? link->second.ghosts.count : 0;
    if (sent == received) return;
    refuse_halo(received, " indices are received from rank ", rank, ", which sends ", sent,
                "; the two lists must be equally long");
  };
  for (const auto& offer : offers) check(offer.first);
  for (const auto& link : lists.links) check(link.first);
}

void check_listed_axis(const Lists& lists, const Block& block, int64_t axis) {
  if (axis < 0 || axis >= block.axis_count) {
    refuse_halo("the lists are to index ", axis_number(axis), ", but the array has ",
                block.axis_count, " ", Term::axes, block.has_channels ? " beside its channels" : "",
                ", counted from ", ordinal(0));
  }
  if (block.axes[axis].extent < lists.least_extent) {
    refuse_halo("the lists hold the index ", ordinal(lists.least_extent - 1), ", but ",
                axis_number(axis), " has extent ", block.axes[axis].extent,
                "; pass the array with its ghosts, and name the ", Term::axis, " that they index");
  }
}

void check_slices(const Block& ours, const Block& theirs, int axis, int rank) {
  check_same_kind(ours, theirs, rank);
  for (int other = 0; other < ours.axis_count; ++other) {
    if (other == axis) continue;
    check_same(message_of("the extent of ", axis_number(other)), ours.axes[other].extent,
               theirs.axes[other].extent, rank, "the slices that lists name must have one shape");
  }
}

void pack_lists(const Lists& lists, const Place& array, int axis, bool reduces, Script& script) {
  const ListSteps steps(lists, axis, script);
  for (const auto& [rank, link] : lists.links) {
    const Indices& sent = reduces ? link.ghosts : link.owned;
    steps.gather(steps.parcel(rank, array, sent.count, memory_order_of(array.cells)), array, sent);
  }
}

void unpack_lists(const Lists& lists, const Place& array, int axis, std::optional<Op> op,
                  const std::map<int, const Block*>& senders, Script& script) {
  const ListSteps steps(lists, axis, script);
  std::map<int, Place> parcels;
  for (const auto& [rank, link] : lists.links) {
    const int64_t count = op ? link.owned.count : link.ghosts.count;
    parcels[rank] = steps.parcel(rank, array, count, senders.at(rank)->memory_order);
    if (!op) steps.scatter(array, link.ghosts, parcels[rank]);
  }
  if (!op) return;
  int phase = 0;
  for (const Lists::Round& round : lists.rounds) {
    const Place& parcel = parcels[round.rank];
    Place slices = parcel.slice(axis, {round.slices.span.first, round.slices.count});
    if (round.slices.at != Indices::consecutive) {
      slices = script.scratch(slices);
      steps.gather(slices, parcel, round.slices);
    }
    steps.scatter(array.accumulating(*op), round.owners, slices, ++phase);
  }
}

}  // namespace stridefill::mpi
