#include "random_steps.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "random_boundary.hpp"

namespace stridefill::test {
namespace {

std::int64_t size_of(const Element& element) { return static_cast<std::int64_t>(element.size); }

bool can_be_mask(const Array& array) {
  const auto aligned = [&](std::int64_t bytes) { return bytes % size_of(array.element) == 0; };
  return array.element.type != ElementType::opaque && !can_negate(array.element) &&
         aligned(array.offset) &&
         std::all_of(array.byte_strides.begin(), array.byte_strides.end(), aligned);
}

Axes random_order(Random& random, std::size_t rank) {
  Axes order = all_axes(rank);
  if (random.one_in(4)) std::reverse(order.begin(), order.end());
  if (random.one_in(4)) random.shuffle(order);
  return order;
}

/// The destination's layout without its gaps, or with them, for an input along `axes`.
Layout layout_like(Random& random, const Array& destination, const Axes& axes,
                   const Numbers& extents) {
  Numbers strides;
  for (const std::size_t axis : axes) strides.push_back(destination.byte_strides[axis]);
  Axes order = all_axes(axes.size());
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::abs(strides[a]) > std::abs(strides[b]);
  });
  if (random.one_in(2)) return dense(extents, order);
  for (auto& stride : strides) stride /= size_of(destination.element);
  return {extents, strides};
}

void add_mask(Scene& scene, Step& step) {
  Random& random = scene.random;
  if (can_be_mask(step.destination) && random.one_in(12)) {
    step.selector = step.destination;
  } else {
    const Element element = random_mask_element(random);
    step.selector = random_input(scene, step, element, size_of(element));
  }
  scene.write_mask(step.selector,
                   random.one_in(3) ? MaskKind::random : random.pick(all_mask_kinds));
  step.selector.inverted = random.one_in(4);
  step.exclusive = random.one_in(3);
}

void negate_at_random(Random& random, Array& source) {
  source.negated = can_negate(source.element) && random.one_in(2);
}

void add_source(Scene& scene, Step& step) {
  const Element& element = step.destination.element;
  const std::int64_t alignment =
      !works_in_place(step) && scene.random.one_in(5) ? 1 : size_of(element);
  step.source =
      scene.random.one_in(25) ? step.destination : random_input(scene, step, element, alignment);
  negate_at_random(scene.random, step.source);
}

/// A source of exactly these extents, in any layout.
void add_whole_source(Scene& scene, Step& step, const Numbers& extents) {
  Random& random = scene.random;
  const Element& element = step.destination.element;
  const std::int64_t alignment = random.one_in(5) ? 1 : size_of(element);
  step.source = scene.add_array(element, random_layout(random, extents, element, alignment));
  negate_at_random(random, step.source);
}

Order random_packing(Random& random) {
  return random.pick({Order::row_major, Order::column_major});
}

void complete_pack(Scene& scene, Step& step) {
  const Array face = step.destination;
  const Layout buffer =
      random_layout(scene.random, {count_of(face.extents)}, face.element, size_of(face.element));
  step.destination = scene.add_array_in(face.allocation, face.element, buffer);
  step.channel_axis.reset();
  step.source = scene.add_array(face.element, {face.extents, face.byte_strides, 0, true});
  negate_at_random(scene.random, step.source);
  step.order = random_packing(scene.random);
}

void choose_identity(Random& random, Step& step) {
  Axes axes = pixel_axes(step);
  if (random.one_in(4)) random.shuffle(axes);
  step.row_axis = axes[axes.size() - 2];
  step.column_axis = axes.back();
  step.part = random.pick({Part::full, Part::full, Part::upper, Part::lower});
  if (random.one_in(2)) {
    step.diagonal_offset = random.between(-step.destination.extents[step.row_axis] - 1,
                                          step.destination.extents[step.column_axis] + 1);
  }
}

void choose_widths(Random& random, Step& step) {
  const Numbers& extents = step.destination.extents;
  for (const std::size_t axis : random.one_in(4) ? all_axes(extents.size()) : pixel_axes(step)) {
    std::int64_t most = random.one_in(8) ? extents[axis] + 1 : 2;
    if (axis == step.channel_axis) most = 0;
    step.low_widths.push_back(random.between(0, most));
    step.high_widths.push_back(random.between(0, most));
  }
}

void add_indices(Scene& scene, Step& step) {
  Random& random = scene.random;
  const auto random_integer = [&] {
    return element_of(
        random.pick({ElementType::i32, ElementType::u32, ElementType::i64, ElementType::u64}));
  };
  const std::size_t axis = random.pick(pixel_axes(step));
  const std::int64_t extent = step.destination.extents[axis];
  const Element element = random_integer();
  // The length of the list; but a gather's list is as long as the axis, and this is its source's.
  const std::int64_t other = random.between(0, extent + 2);
  const bool gathers = step.operation == Operation::gather;
  const Layout list = random_layout(random, {gathers ? extent : other}, element, size_of(element));
  step.selector = step.operation == Operation::scatter
                      ? scene.add_distinct_indices(element, list, extent)
                      : scene.add_indices(element, list, gathers ? other : extent);
  if (random.one_in(4)) scene.count_from_one(step.selector);
  if (step.operation != Operation::fill_indexed) {
    Numbers extents = step.destination.extents;
    extents[axis] = other;
    add_whole_source(scene, step, extents);
  }
  step.selector.axes = {axis};
  step.selector.along = axis != 0 || random.one_in(2);
  if (scene.counts_skipped && random.one_in(2))
    step.skipped = scene.add_array(random_integer(), {});
}

std::size_t least_rank(Operation operation) {
  if (operation == Operation::set_identity) return 2;
  return has_index_list(operation) ? 1 : 0;
}

/// A stepped and maybe reversed slice of `parent` that has these extents.
Array random_slice(Random& random, Array parent, const Numbers& extents) {
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const std::int64_t room = parent.extents[axis] - 1;
    const std::int64_t step = 2 * (extents[axis] - 1) <= room && random.one_in(3) ? 2 : 1;
    const std::int64_t reach = step * (extents[axis] - 1);
    const bool reversed = random.one_in(6);
    const std::int64_t first = random.between(0, room - reach) + (reversed ? reach : 0);
    parent.offset += first * parent.byte_strides[axis];
    parent.byte_strides[axis] *= reversed ? -step : step;
  }
  parent.extents = extents;
  return parent;
}

void keep_first_axis(Array& array) {
  array.extents.resize(1);
  array.byte_strides.resize(1);
  array.axes.resize(1);
}

}  // namespace

Array random_input(Scene& scene, const Step& step, const Element& element, std::int64_t alignment) {
  Random& random = scene.random;
  const Array& destination = step.destination;
  Axes axes = random.one_in(3) ? all_axes(destination.extents.size()) : pixel_axes(step);
  const bool along = random.one_in(8);
  if (along) {
    random.shuffle(axes);
    axes.resize(random.index(axes.size() + 1));
  } else if (random.one_in(30)) {
    axes.clear();
  }
  const bool broadcasts = random.one_in(6);
  Numbers extents;
  for (const std::size_t axis : axes) {
    extents.push_back(broadcasts && random.one_in(2) ? 1 : destination.extents[axis]);
  }
  Layout layout = random.one_in(2) ? layout_like(random, destination, axes, extents)
                                   : random_layout(random, extents, element, alignment);
  if (!axes.empty() && random.one_in(20)) layout.strides[random.index(axes.size())] = 0;
  Array input = scene.add_array(element, layout);
  input.axes = axes;
  input.along = along;
  return input;
}

Element random_element(Random& random) {
  if (random.one_in(3)) return random.pick(floating_elements());
  if (random.one_in(16)) return element_of_size(random.between(1, max_element_size));
  return element_of_size(random.pick({1, 1, 1, 2, 2, 4, 4, 4, 8, 8, 8, 16, 3, 6, 12, 24, 32, 256}));
}

Numbers random_extents(Random& random, std::size_t rank, std::int64_t elements) {
  const bool balanced = random.one_in(3);
  Numbers extents;
  for (std::size_t left = rank; left > 0; --left) {
    const auto even_share =
        static_cast<std::int64_t>(std::pow(elements, 1.0 / static_cast<double>(left)));
    std::int64_t extent = balanced || left == 1 ? even_share : random.magnitude(elements);
    extent -= random.between(0, extent / 4);
    if (extent > 16 && random.one_in(4)) extent -= extent % 16;
    extents.push_back(extent);
    elements /= extent;
  }
  random.shuffle(extents);
  return extents;
}

Policy random_policy(Random& random, Policy defaults) {
  if (random.one_in(2)) defaults.inline_bytes = random.pick({0, 0, 1000});
  if (random.one_in(3)) defaults.streaming_bytes = random.pick({0, 0, 1000});
  if (random.one_in(2)) return defaults;
  defaults.store_bytes = 1 << random.between(0, 6);
  defaults.stores_per_thread = static_cast<int>(random.magnitude(4096));
  defaults.rows_per_item = static_cast<int>(random.magnitude(4096));
  if (random.one_in(2)) {
    for (int& lanes : defaults.preferred_lanes) lanes = 1 << random.between(0, 6);
  }
  defaults.strategy = random.pick({LaneStrategy::destination, LaneStrategy::largest});
  return defaults;
}

Layout random_layout(Random& random, const Numbers& extents, const Element& element,
                     std::int64_t alignment) {
  const std::int64_t size = size_of(element);
  Layout layout{extents, Numbers(extents.size()), 0, true};
  if (random.one_in(2)) layout.misalignment = alignment * random.between(0, 63) % 64;
  // Each gap multiplies the memory that a case needs, so they are few.
  std::int64_t gaps = random.between(0, 3);
  const bool reverses = random.one_in(4);
  const Axes order = random_order(random, extents.size());
  std::int64_t stride = size;
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    if (gaps > 0 && random.one_in(axis == order.rbegin() ? 4 : 2)) {
      --gaps;
      const std::int64_t most = std::min(2 * stride, 16 * size) / alignment;
      stride += random.one_in(4) ? stride : alignment * random.between(1, most);
    }
    layout.strides[*axis] = reverses && random.one_in(2) ? -stride : stride;
    stride *= std::max<std::int64_t>(extents[*axis], 1);
  }
  return layout;
}

Element random_mask_element(Random& random) {
  using T = ElementType;
  return element_of(random.pick({T::boolean, T::boolean, T::u8, T::u8, T::u8, T::i8, T::i16, T::u16,
                                 T::i32, T::u32, T::i64, T::u64}));
}

void complete_at_random(Scene& scene, Step& step) {
  switch (step.operation) {
    case Operation::fill:
      return;
    case Operation::masked_fill:
      return add_mask(scene, step);
    case Operation::masked_copy:
    case Operation::masked_copy_or_zero:
      add_mask(scene, step);
      return add_source(scene, step);
    case Operation::set_identity:
      return choose_identity(scene.random, step);
    case Operation::fill_halo:
      return choose_widths(scene.random, step);
    case Operation::fill_indexed:
    case Operation::gather:
    case Operation::scatter:
      return add_indices(scene, step);
    case Operation::copy:
      return add_source(scene, step);
    case Operation::pack:
      return complete_pack(scene, step);
    case Operation::unpack:
      step.order = random_packing(scene.random);
      return add_whole_source(scene, step, {count_of(step.destination.extents)});
    case Operation::fill_boundary:
      return choose_boundary(scene, step, Limits::one_launch);
    case Operation::upload:
    case Operation::download:
      throw std::logic_error("a transfer is made by add_transfer");
  }
}

void add_random_step(Scene& scene, std::int64_t elements) {
  add_random_step(scene, scene.random.pick(all_operations), elements);
}

void add_random_step(Scene& scene, Operation operation, std::int64_t elements) {
  Random& random = scene.random;
  const Element element = random_element(random);
  const std::int64_t channels = random.one_in(4) ? random.pick({1, 2, 3, 3, 3, 4, 5, 16}) : 0;
  const std::size_t rank =
      std::clamp(random.pick<std::size_t>({0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5, 6, 7, 8}),
                 least_rank(operation), std::size_t{channels > 0 ? 7U : 8U});
  const std::int64_t pixel_cost = std::max<std::int64_t>(channels, 1) * (1 + size_of(element) / 32);
  Numbers extents = random_extents(random, rank, std::max<std::int64_t>(elements / pixel_cost, 1));
  if (rank > 0 && random.one_in(100)) extents[random.index(rank)] = 0;
  const std::size_t channel_axis = random.one_in(4) ? random.index(rank + 1) : rank;
  if (channels > 0) {
    extents.insert(extents.begin() + static_cast<std::ptrdiff_t>(channel_axis), channels);
  }
  const std::int64_t alignment = random.one_in(5) ? 1 : size_of(element);
  const bool packs = operation == Operation::pack;
  const Layout layout =
      random_layout(random, packs ? Numbers{count_of(extents)} : extents, element, alignment);
  Step& step = scene.add_step(operation, scene.add_array(element, layout));
  if (packs) {
    step.order = random_packing(random);
    return add_whole_source(scene, step, extents);
  }
  if (channels > 0) scene.mark_channels(step, channel_axis);
  complete_at_random(scene, step);
}

Step& add_transfer(Scene& scene, Operation operation, const Element& element, const Layout& host,
                   const Layout& device) {
  scene.has_host_allocation = true;
  const Array on_host = scene.add_array_in(0, element, host);
  const Array on_device = scene.add_array_in(1, element, device);
  const bool uploads = operation == Operation::upload;
  Step& step = scene.add_step(operation, uploads ? on_device : on_host);
  step.source = uploads ? on_host : on_device;
  return step;
}

void add_entangled_steps(Scene& scene, std::int64_t elements, std::int64_t steps) {
  Random& random = scene.random;
  const Element element = element_of_size(random.pick({1, 2, 4, 4, 8, 8}));
  const Numbers whole = random_extents(random, random.pick<std::size_t>({2, 2, 3}), elements);
  std::vector<Array> parents;
  for (int i = 0; i < 3; ++i) {
    const Layout layout = random_layout(random, whole, element, size_of(element));
    parents.push_back(scene.add_mask(element, layout, MaskKind::random));
  }
  for (; steps > 0; --steps) {
    random.shuffle(parents);
    Numbers extents = whole;
    for (auto& extent : extents) extent = random.between(1, extent);
    Operation operation = random.pick(all_operations);
    if (has_index_list(operation) && element.size < 4) operation = Operation::fill;
    Step& step = scene.add_step(operation, random_slice(random, parents[0], extents));
    // Small values make later steps' masks and indices depend on this one.
    if (random.one_in(2)) {
      step.value.bytes.assign(element.size, 0);
      step.value.bytes[0] = random.pick<unsigned char>({0, 0, 1, 2, 3});
    }
    step.selector = random_slice(random, parents[1], extents);
    step.source = random_slice(random, parents[1 + random.index(2)], extents);
    if (operation == Operation::set_identity) choose_identity(random, step);
    if (operation == Operation::fill_halo) choose_widths(random, step);
    if (operation == Operation::fill_boundary) choose_boundary(scene, step, Limits::none);
    if (has_index_list(operation)) {
      keep_first_axis(step.selector);
      step.selector.skipping = true;
    }
    // Indices that earlier steps wrote could repeat, and a scatter's result would then be open.
    if (operation == Operation::scatter) {
      step.selector = scene.add_distinct_indices(element, row_major({extents[0]}), extents[0]);
    }
    const bool can_accumulate = operation == Operation::copy || operation == Operation::unpack ||
                                operation == Operation::scatter ||
                                operation == Operation::fill_boundary;
    if (can_accumulate && element.size >= 4 && random.one_in(2))
      step.accumulates = random.pick({Op::sum, Op::min, Op::max});
    // A column of one parent is the buffer for a column of another.
    if (operation == Operation::pack || operation == Operation::unpack) {
      keep_first_axis(step.destination);
      keep_first_axis(step.source);
    }
  }
}

}  // namespace stridefill::test
