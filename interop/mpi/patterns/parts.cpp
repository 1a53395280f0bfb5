#include "parts.hpp"

#include <algorithm>
#include <functional>

#include "interop/mpi/errors.hpp"

namespace stridefill::mpi {
namespace {

using Part = Parts::Part;
using std::int64_t;
using std::size_t;

bool comes_before(const Part& a, const Part& b) noexcept {
  return std::pair(a.rank, a.key) < std::pair(b.rank, b.key);
}

std::vector<Part> sorted(const std::vector<detail::GivenPart>& calls, int ranks, const char* verb) {
  std::vector<Part> parts;
  parts.reserve(calls.size());
  for (const detail::GivenPart& call : calls) {
    if (call.rank < 0 || call.rank >= ranks) {
      refuse_halo("the part with key ", call.key, " is ", verb, " rank ", call.rank,
                  ", but the communicator has ", ranks, " ranks, counted from 0");
    }
    parts.push_back(
        {call.rank, call.key, {{}, call.cells}, memory_order_of(call.cells), parts.size()});
  }
  std::sort(parts.begin(), parts.end(), comes_before);
  const auto twice = std::adjacent_find(parts.begin(), parts.end(), std::not_fn(comes_before));
  if (twice != parts.end()) {
    refuse_halo("two parts with key ", twice->key, " are ", verb, " rank ", twice->rank,
                "; give each its own key");
  }
  return parts;
}

[[noreturn]] void refuse_unsent(const Part& part) {
  refuse_halo("the part with key ", part.key, " is received from rank ", part.rank,
              ", which sends none with that key to this rank");
}

/// Reads the rest of one part's offer.
void accept(Part& part, Reader& offer) {
  Descriptor theirs;
  theirs.element.type = offer.next<ElementType>();
  theirs.element.size = offer.next<size_t>();
  theirs.rank = offer.next<int>();
  for (int axis = 0; axis < theirs.rank; ++axis) {
    theirs.extents[axis] = offer.next();
    part.order[axis] = offer.next<int>();
  }
  const Descriptor& ours = part.place.cells;
  if (ours.element.type == theirs.element.type && ours.element.size == theirs.element.size &&
      std::equal(ours.extents, ours.extents + ours.rank, theirs.extents,
                 theirs.extents + theirs.rank)) {
    return;
  }
  refuse_halo("the part with key ", part.key, " is received as ", detail::type_of(ours.element),
              " of shape ", detail::shape_of(ours), ", but rank ", part.rank, " sends ",
              detail::type_of(theirs.element), " of shape ", detail::shape_of(theirs),
              "; the two must agree");
}

Place parcel_of(const Part& part, Script& script) {
  return script.parcel(part.rank, part.place.cells, part.place.whole(), part.order);
}

}  // namespace

Parts plan_parts(const std::vector<detail::GivenPart>& sent,
                 const std::vector<detail::GivenPart>& received, int ranks) {
  return {sorted(sent, ranks, "sent to"), sorted(received, ranks, "received from")};
}

std::map<int, Bytes> offers_of(const Parts& parts) {
  std::map<int, Bytes> offers;
  for (const Part& part : parts.sent) {
    Bytes& offer = offers[part.rank];
    const Descriptor& cells = part.place.cells;
    put(offer, true);  // Another part follows.
    put(offer, part.key);
    put(offer, cells.element.type);
    put(offer, cells.element.size);
    put(offer, cells.rank);
    for (int axis = 0; axis < cells.rank; ++axis) {
      put(offer, cells.extents[axis]);
      put(offer, part.order[axis]);
    }
  }
  return offers;
}

void accept_offers(Parts& parts, const std::map<int, Bytes>& offers) {
  auto part = parts.received.begin();
  const auto end = parts.received.end();
  for (const auto& [rank, bytes] : offers) {
    for (Reader offer(bytes); offer.next<bool>(); ++part) {
      const std::pair name(rank, offer.next());
      if (part != end && std::pair(part->rank, part->key) < name) refuse_unsent(*part);
      if (part == end || std::pair(part->rank, part->key) != name) {
        refuse_halo("rank ", rank, " sends a part with key ", name.second,
                    ", but this rank receives none with that key from it");
      }
      accept(*part, offer);
    }
  }
  if (part != end) refuse_unsent(*part);
}

const Part& source_of(const Parts& parts, const Part& received) noexcept {
  return *std::lower_bound(parts.sent.begin(), parts.sent.end(), received, comes_before);
}

void pack_parts(const Parts& parts, int direct_rank, Script& script) {
  for (const Part& part : parts.received) script.meet(part.rank);
  std::vector<std::pair<const Part*, Place>> in_order(parts.sent.size());
  for (const Part& part : parts.sent) {
    if (part.rank != direct_rank) in_order[part.call] = {&part, parcel_of(part, script)};
  }
  // The parts of one block are mostly given together, and then share its cache lines.
  for (const auto& [part, parcel] : in_order) {
    if (part != nullptr) script.copy(parcel, part->place);
  }
}

void unpack_parts(const Parts& parts, int direct_rank, Script& script) {
  std::vector<std::pair<const Part*, Place>> in_order(parts.received.size());
  for (const Part& part : parts.received) {
    in_order[part.call] = {
        &part, part.rank == direct_rank ? source_of(parts, part).place : parcel_of(part, script)};
  }
  for (const auto& [part, source] : in_order) script.copy(part->place, source);
}

}  // namespace stridefill::mpi
