#include "player.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace stridefill::test {
namespace {

View<void> view_of(const Array& array, const Places& places) {
  if (array.element.size == 0) return View<void>(Descriptor{});
  Memory memory = places[array.allocation];
  memory.byte_offset += array.offset;
  Descriptor descriptor =
      untyped_view(memory, array.element, array.extents, byte_strides(array.byte_strides))
          .descriptor();
  descriptor.first_index = array.first_index;
  View<void> made(descriptor);
  if (array.along) made = along(made, array.axes);
  if (array.skipping) made = skipping(made);
  if (array.converted) made = converted(made);
  if (array.negated) made = negated(made);
  return array.inverted ? inverted(made) : made;
}

Identity identity_of(const Step& step) {
  Identity identity;
  identity.diagonal(value_of(step.value, step.destination.element))
      .off_diagonal(value_of(step.off_diagonal, step.destination.element))
      .offset(step.diagonal_offset)
      .part(step.part);
  const Axes axes = pixel_axes(step);
  if (step.row_axis != axes[axes.size() - 2] || step.column_axis != axes.back()) {
    identity.axes(static_cast<int>(step.row_axis), static_cast<int>(step.column_axis));
  }
  return identity;
}

SideValue side_value_of(const Wall& wall, const Element& element, const Places& places) {
  if (wall.array) return view_of(*wall.array, places);
  return value_of(wall.constant, element);
}

Side plain_side_of(const Wall& wall, const Element& element, const Places& places) {
  if (wall.formula == Formula::dirichlet)
    return Side::dirichlet(side_value_of(wall, element, places));
  if (wall.formula == Formula::neumann)
    return Side::neumann(side_value_of(wall, element, places), wall.cell_size);
  switch (wall.rule) {
    case Rule::skip:
      break;
    case Rule::constant:
      return Side::constant(side_value_of(wall, element, places));
    case Rule::nearest:
      return Side::nearest();
    case Rule::mirror:
      return Side::mirror();
    case Rule::reflect:
      return Side::reflect();
    case Rule::periodic:
      return Side::periodic();
  }
  return Side::skip();
}

Side side_of(const Wall& wall, const Element& element, const Places& places) {
  Side side = plain_side_of(wall, element, places);
  if (wall.formula == Formula::plus) side = side.plus(side_value_of(wall, element, places));
  if (wall.all_outward) side = side.outward();
  if (!wall.outward_channels.empty()) side = side.outward(wall.outward_channels);
  if (wall.negates_all) return side.negating();
  if (!wall.negated_channels.empty()) return side.negating(wall.negated_channels);
  return side;
}

Boundary boundary_of(const Step& step, const Places& places) {
  Boundary boundary;
  for (std::size_t place = 0; place < step.walls.size(); ++place) {
    const Walls& walls = step.walls[place];
    const int axis = static_cast<int>(place);
    boundary.low(axis, side_of(walls.low, step.destination.element, places))
        .high(axis, side_of(walls.high, step.destination.element, places));
    if (walls.on_nodes) boundary.on_nodes(axis);
  }
  if (step.without_corners) boundary.without_corners();
  return boundary;
}

/// A step's arguments in the library's types.
struct Arguments {
  Arguments(const Step& step, const Places& places)
      : destination(view_of(step.destination, places)),
        selector(view_of(step.selector, places)),
        source(view_of(step.source, places)),
        skipped(view_of(step.skipped.value_or(Array{}), places)),
        value(value_of(step.value, step.destination.element)),
        unselected(step.operation == Operation::masked_copy ? Unselected::keep : Unselected::zero) {
    if (step.accumulates && step.operation != Operation::fill_boundary) {
      destination = accumulating(destination, *step.accumulates);
    }
    if (step.exclusive) destination = exclusive(destination);
    if (step.channel_axis)
      destination = channels(destination, static_cast<int>(*step.channel_axis));
  }

  View<void> destination;
  View<void> selector;
  View<void> source;
  View<void> skipped;
  Value value;
  Unselected unselected;
};

template <class Q>
void call_on(Q& queue, const Step& step, const Places& places) {
  const Arguments a(step, places);
  switch (step.operation) {
    case Operation::fill:
      return fill(queue, a.destination, a.value);
    case Operation::masked_fill:
      return masked_fill(queue, a.destination, a.selector, a.value);
    case Operation::masked_copy:
    case Operation::masked_copy_or_zero:
      return masked_copy(queue, a.destination, a.selector, a.source, a.unselected);
    case Operation::set_identity:
      return set_identity(queue, a.destination, identity_of(step));
    case Operation::fill_halo:
      return fill_halo(queue, a.destination, step.low_widths, step.high_widths, a.value);
    case Operation::fill_indexed:
      if (!step.skipped) return fill_indexed(queue, a.destination, a.selector, a.value);
      return fill_indexed(queue, a.destination, a.selector, a.value, a.skipped);
    case Operation::copy:
      return copy(queue, a.destination, a.source);
    case Operation::pack:
      return pack(queue, a.destination, a.source, step.order);
    case Operation::unpack:
      return unpack(queue, a.destination, a.source, step.order);
    case Operation::gather:
      if (!step.skipped) return gather(queue, a.destination, a.source, a.selector);
      return gather(queue, a.destination, a.source, a.selector, a.skipped);
    case Operation::scatter:
      if (!step.skipped) return scatter(queue, a.destination, a.selector, a.source);
      return scatter(queue, a.destination, a.selector, a.source, a.skipped);
    case Operation::fill_boundary:
      if (step.accumulates) {
        return reduce_halo(queue, a.destination, step.low_widths, step.high_widths,
                           boundary_of(step, places), *step.accumulates);
      }
      return fill_halo(queue, a.destination, step.low_widths, step.high_widths,
                       boundary_of(step, places));
    case Operation::upload:
      return upload(queue, a.destination, a.source);
    case Operation::download:
      return download(queue, a.destination, a.source);
  }
}

/// How far a byte lies outside the span of the step's destination.
std::int64_t distance(const Step& step, std::size_t allocation, std::int64_t byte) {
  if (step.destination.allocation != allocation) return INT64_MAX;
  const Span span = span_of(step.destination);
  return std::max({span.begin - byte, byte - span.end + 1, std::int64_t{0}});
}

void print_suspects(std::ostream& out, const Queue& queue, const Scene& scene, const Places& places,
                    std::size_t allocation, std::int64_t byte) {
  std::int64_t nearest = INT64_MAX;
  for (const Step& step : scene.steps) {
    nearest = std::min(nearest, distance(step, allocation, byte));
  }
  int room = 8;
  for (std::size_t i = 0; i < scene.steps.size() && room > 0; ++i) {
    if (distance(scene.steps[i], allocation, byte) != nearest) continue;
    out << "\nstep " << i << " of " << scene.steps.size() << ": " << to_string(scene.steps[i])
        << '\n'
        << plan_of(queue, scene.steps[i], places);
    --room;
  }
}

}  // namespace

Value value_of(const Paint& paint, const Element& element) {
  if (!paint.per_channel) return {element, paint.bytes.data()};
  Value value = Value::no_channels();
  for (std::size_t at = 0; at < paint.bytes.size(); at += element.size) {
    value.add_channel(Value(element, &paint.bytes[at]));
  }
  return value;
}

void call(const Queue& queue, const Step& step, const Places& places) {
  try {
    call_on(queue, step, places);
  } catch (const Error& error) {
    throw Error(std::string(error.what()) + "\nin " + to_string(step), error.code());
  }
}

std::string plan_of(const Queue& queue, const Step& step, const Places& places) {
  DryRun dry(queue);
  call_on(dry, step, places);
  return dry.text();
}

Batch::Entry record(Batch& batch, const Step& step, const Places& places) {
  const Arguments a(step, places);
  switch (step.operation) {
    case Operation::fill:
      return batch.fill(a.destination, a.value);
    case Operation::masked_fill:
      return batch.masked_fill(a.destination, a.selector, a.value);
    case Operation::masked_copy:
    case Operation::masked_copy_or_zero:
      return batch.masked_copy(a.destination, a.selector, a.source, a.unselected);
    case Operation::set_identity:
      return batch.set_identity(a.destination, identity_of(step));
    case Operation::fill_halo:
      return batch.fill_halo(a.destination, step.low_widths, step.high_widths, a.value);
    case Operation::fill_indexed:
      return batch.fill_indexed(a.destination, a.selector, a.value);
    case Operation::copy:
      return batch.copy(a.destination, a.source);
    case Operation::pack:
      return batch.pack(a.destination, a.source, step.order);
    case Operation::unpack:
      return batch.unpack(a.destination, a.source, step.order);
    case Operation::gather:
      return batch.gather(a.destination, a.source, a.selector);
    case Operation::scatter:
      return batch.scatter(a.destination, a.selector, a.source);
    case Operation::fill_boundary:
      if (step.accumulates) {
        return batch.reduce_halo(a.destination, step.low_widths, step.high_widths,
                                 boundary_of(step, places), *step.accumulates);
      }
      return batch.fill_halo(a.destination, step.low_widths, step.high_widths,
                             boundary_of(step, places));
    case Operation::upload:
    case Operation::download:
      break;
  }
  throw std::logic_error("a batch cannot record " + to_string(step));
}

std::string difference(const Queue& queue, const Scene& scene, const Places& places,
                       const std::vector<Bytes>& expected, const std::vector<Bytes>& actual) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (actual[i] == expected[i]) continue;
    const auto [wanted, found] =
        std::mismatch(expected[i].begin(), expected[i].end(), actual[i].begin());
    const std::int64_t byte = wanted - expected[i].begin();
    std::ostringstream out;
    out << "byte " << byte << " of allocation " << i << " is " << +*found << ", should be "
        << +*wanted << " and was " << +scene.allocations[i][static_cast<std::size_t>(byte)] << '\n'
        << stridefill::to_string(queue.policy());
    print_suspects(out, queue, scene, places, i, byte);
    return out.str();
  }
  return {};
}

const Places& Stage::load(const Scene& scene) {
  places_.clear();
  for (std::size_t i = 0; i < scene.allocations.size(); ++i) {
    const Bytes& bytes = scene.allocations[i];
    if (i == buffers_.size()) {
      buffers_.emplace_back(queue_, IndexList{bytes.size()});
    } else if (scene.guard_bytes == 0 || buffers_[i].size() < bytes.size()) {
      buffers_[i] = Buffer<unsigned char>(queue_, {bytes.size()});
    }
    buffers_[i].upload(bytes);
    places_.push_back(buffers_[i].view().descriptor().memory);
  }
  if (scene.has_host_allocation) {
    host_allocation_ = scene.allocations[0];
    places_[0] = {MemoryKind::host, host_allocation_.data()};
  }
  return places_;
}

std::string Stage::compare(const Queue& queue, const Scene& scene,
                           const std::vector<Bytes>& expected) {
  downloads_.resize(expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    downloads_[i].resize(expected[i].size());
    buffers_[i].download(downloads_[i]);
  }
  if (scene.has_host_allocation) downloads_[0] = host_allocation_;
  return difference(queue, scene, places_, expected, downloads_);
}

std::string Stage::play(const Scene& scene, const std::vector<Bytes>& expected,
                        const Policy& policy, Way way) {
  const Queue queue = queue_.with_policy(policy);
  load(scene);
  if (way == Way::one_by_one) {
    for (const Step& step : scene.steps) call(queue, step, places_);
    return compare(queue, scene, expected);
  }
  Batch batch(queue);
  for (const Step& step : scene.steps) record(batch, step, places_);
  batch.run();
  const std::string wrong = compare(queue, scene, expected);
  return wrong.empty() ? wrong : "as a batch, " + wrong;
}

}  // namespace stridefill::test
