#include "outline.hpp"

#include <algorithm>

#include "errors.hpp"

namespace stridefill::mpi {
namespace {

using detail::HaloKind;

std::string verb_of(const Outline& outline) {
  if (!outline.op) return "a fill";
  return *outline.op == Op::sum ? "a sum" : *outline.op == Op::min ? "a min" : "a max";
}

detail::Message name_of(const HaloOutline& halo) {
  if (halo.field) return message_of("field ", ordinal(*halo.field));
  if (halo.kind == HaloKind::grid) return message_of("a Cartesian halo");
  return message_of(halo.kind == HaloKind::lists ? "the lists" : "the parts", " of connect number ",
                    halo.connection + 1);
}

bool has_only_fields(const Outline& outline) noexcept {
  return std::all_of(outline.halos.begin(), outline.halos.end(),
                     [](const HaloOutline& halo) { return halo.field.has_value(); });
}

}  // namespace

Outline read_outline(Span told) {
  Reader reader(told.first, told.count);
  Outline outline;
  if (const int verb = reader.next<int>()) outline.op = static_cast<Op>(verb - 1);
  outline.halos.resize(reader.next<std::size_t>());
  std::int64_t values_at = 0;
  for (HaloOutline& halo : outline.halos) {
    halo.kind = reader.next<HaloKind>();
    if (const auto field = reader.next<std::size_t>()) halo.field = field - 1;
    if (halo.kind != HaloKind::grid) {
      halo.connection = reader.next();
      halo.listed_axis = reader.next();
    }
    if (halo.kind != HaloKind::parts) halo.block = read_block(reader, values_at);
  }
  for (HaloOutline& halo : outline.halos) {
    for (BlockAxis& axis : halo.block.axes) {
      for (BlockSide& side : axis.sides) side.depth = side.has_neighbour ? reader.next() : 0;
    }
  }
  return outline;
}

Bytes with_depths(Bytes structure, const Outline& outline) {
  for (const HaloOutline& halo : outline.halos) {
    for (const BlockAxis& axis : halo.block.axes) {
      for (const BlockSide& side : axis.sides) {
        if (side.has_neighbour) put(structure, side.depth);
      }
    }
  }
  return structure;
}

void check_same_run(const char* operation, const Outline& ours, const Outline& theirs, int rank) {
  if (ours.op != theirs.op) {
    refuse(operation, "this run is ", verb_of(ours), " here, but ", verb_of(theirs), " on rank ",
           rank, "; every rank must make the same runs");
  }
  if (ours.halos.size() == theirs.halos.size()) return;
  const char* what = has_only_fields(ours) && has_only_fields(theirs) ? "fields" : "halos";
  refuse(operation, "the count of ", what, " is ", ours.halos.size(), ", but it is ",
         theirs.halos.size(), " on rank ", rank, "; every rank must give the same ", what);
}

void check_same_halo(const HaloOutline& ours, const HaloOutline& theirs, int rank) {
  check_same("it", name_of(ours), name_of(theirs), rank);
  check_same(message_of("the ", Term::axis, " that the lists index"),
             message_of(ordinal(ours.listed_axis)), message_of(ordinal(theirs.listed_axis)), rank);
}

}  // namespace stridefill::mpi
