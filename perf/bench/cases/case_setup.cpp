#include "cases/case_setup.hpp"

#include <stdexcept>

namespace perf {
namespace {

/// A batch holds a table entry for each view, which `Footprint` does not count.
constexpr Index most_batch_views = 1'000'000;
/// As for an array: no sum of a few such sizes overflows.
constexpr Index most_bytes = Index{1} << 60;

[[noreturn]] void refuse(const Case& c, const std::string& problem) {
  throw std::invalid_argument(name_of(c.operation, operation_names) + " " + problem);
}

std::string element_name(const Array& array) {
  return array.channels == 1 ? array.type : array.type + "x" + std::to_string(array.channels);
}

void check_rank(const Case& c, const Layout& view) {
  const std::size_t least = c.is({Operation::set_identity, Operation::batch}) ? 2 : 1;
  if (view.rank() < least) {
    refuse(c, "needs a rank of " + std::to_string(least) + " or more, and " + c.array.text +
                  " has rank " + std::to_string(view.rank()));
  }
  if (c.operation == Operation::batch && view.extents[0] > most_batch_views) {
    refuse(c, "has at most " + std::to_string(most_batch_views) +
                  " views here, one for each index of the first axis");
  }
}

void check_source(const Case& c, const Layout& view) {
  if (!c.is_transfer() && !c.is({Operation::copy, Operation::masked_copy})) {
    refuse(c, "takes one array, so leave out '= " + c.source->text + "'");
  }
  const std::string wanted = shaped(element_name(c.array), view.extents);
  const std::string found = shaped(element_name(*c.source), layout_of(*c.source).extents);
  if (found != wanted) {
    refuse(c, "needs one type and shape on both sides, but after slicing the destination is " +
                  wanted + " and the source is " + found);
  }
}

void check_indices(const Case& c, const Layout& view) {
  const Index factor = c.operation == Operation::gather ? c.rows_per_index : 1;
  if (view.extents[0] > INT32_MAX / factor ||
      view.count() * c.array.element_size() > most_bytes / factor) {
    refuse(c, "has 32-bit indices here, and " + c.array.text + " is too large for them");
  }
}

void check_negation(const Case& c, const Layout& view, const SideRule& side) {
  if (side.rule == Rule::skip || side.rule == Rule::constant) {
    refuse(c, "can negate only a side that copies, and not skip or constant");
  }
  if (c.array.type.find('f') == std::string::npos || c.array.channels > 1) {
    refuse(c, "negates f16, bf16, f32 and f64 here, and not " + element_name(c.array));
  }
  const std::size_t channels = channel_axis(c.boundary);
  if (side.negated_channel >= (channels < view.rank() ? view.extents[channels] : 0)) {
    refuse(c, "has no channel " + std::to_string(side.negated_channel) +
                  " to negate. Channels count from 0, along the axis whose entry is 'channels'");
  }
}

void check_boundary(const Case& c, const Layout& view) {
  if (c.array.channels > 1 && channel_axis(c.boundary) < view.rank()) {
    refuse(c, "takes no axis of channels, since " + element_name(c.array) +
                  " has its own; write none for that axis");
  }
  bool has_work = false;
  for (std::size_t axis = 0; axis < view.rank(); ++axis) {
    if (!c.boundary[axis].has_ghosts) continue;
    if (view.extents[axis] <= 3 * c.halo_width) {
      refuse(c,
             "needs an interior that is wider than the ghost layer here, so axis " +
                 std::to_string(axis) + " of " + c.array.text + " needs more than " +
                 std::to_string(3 * c.halo_width) +
                 " cells. If it has no ghost cells, write none or channels for it in --boundary");
    }
    for (const SideRule& side : c.boundary[axis].sides) {
      if (side.negates) check_negation(c, view, side);
      has_work = has_work || side.rule != Rule::skip;
    }
  }
  if (!has_work) refuse(c, "has nothing to do: --boundary gives no side a rule");
}

}  // namespace

void read_arrays(const std::string& text, Case& c) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    c.array = parse_array(text);
    return;
  }
  const std::string destination = text.substr(0, equals);
  const std::size_t source = std::min(text.find_first_not_of(' ', equals + 1), text.size());
  c.array = parse_array(destination.substr(0, destination.find_last_not_of(' ') + 1));
  c.source = parse_array(text.substr(source));
}

void complete_case(Case& c) {
  const Layout view = layout_of(c.array);
  check_rank(c, view);
  if (c.source) check_source(c, view);
  if (c.calls != Calls::direct && !c.is({Operation::copy, Operation::boundary})) {
    refuse(c, "is only called directly here");
  }
  if (c.has_indices()) {
    if (c.operation != Operation::gather) {
      c.rows_per_index = std::min(c.rows_per_index, view.extents[0]);
    }
    check_indices(c, view);
  }
  if (c.has_boundary()) {
    c.boundary = parse_boundary(c.boundary_text, view.rank());
    check_boundary(c, view);
  }
  if (c.source || !c.is({Operation::pack, Operation::download, Operation::pack_halo})) return;

  c.source = c.array;
  const Indices extents =
      c.operation == Operation::pack_halo ? Indices{copies_of(c).back()[0].end()} : view.extents;
  c.array = parse_array(shaped(element_name(c.array), extents));
}

}  // namespace perf
