#include "random_arithmetic.hpp"

#include <cmath>

#include "numbers.hpp"
#include "random_boundary.hpp"
#include "random_steps.hpp"

namespace stridefill::test {
namespace {

using T = ElementType;

std::int64_t alignment_of(const Element& element) {
  return static_cast<std::int64_t>(part_of(element).size);
}
bool is_complex(const Element& element) { return part_of(element).size != element.size; }

template <class Write>
void for_each_part(Scene& scene, const Array& array, const Write& write) {
  if (count_of(array.extents) == 0) return;
  Numbers index(array.extents.size());
  do {
    unsigned char* element = scene.allocations[array.allocation].data() + array.offset;
    for (std::size_t axis = 0; axis < index.size(); ++axis)
      element += index[axis] * array.byte_strides[axis];
    write(element);
    if (is_complex(array.element)) write(element + array.element.size / 2);
  } while (advance(index, array.extents));
}

double random_number(Random& random, ElementType type, bool extremes) {
  const double sign = random.one_in(2) ? 1 : -1;
  if (random.one_in(10)) return sign * 0.0;
  // Few digits give ties and exact sums, and many give every rounding.
  const int digits = random.pick({3, 9, 12, 25, 26, 53});
  double size = std::ldexp(static_cast<double>(random.between(std::int64_t{1} << (digits - 1),
                                                              (std::int64_t{1} << digits) - 1)),
                           -digits);
  if (random.one_in(8)) size = std::nextafter(size, random.one_in(2) ? 0.0 : 2.0);
  int exponent = static_cast<int>(random.between(-3, 3));
  if (random.one_in(8))
    exponent +=
        type == T::f64 ? random.pick({-20, -130, -145, -1070}) : random.pick({-20, -130, -145});
  if (extremes && type != T::f16 && random.one_in(8))
    exponent = random.pick({16, 17, type == T::f64 ? 128 : 127});
  return sign * std::ldexp(size, exponent);
}

Paint random_value(Scene& scene, const Step& step) {
  const Element& element = step.destination.element;
  const auto channels = static_cast<std::size_t>(
      step.channel_axis ? step.destination.extents[*step.channel_axis] : 0);
  Paint paint = scene.paint(
      element,
      channels * element.size <= max_element_size && scene.random.one_in(2) ? channels : 0);
  for (std::size_t at = 0;
       at < paint.bytes.size() && (element.type == T::f32 || element.type == T::f64);
       at += element.size) {
    write_real(element.type, random_number(scene.random, element.type, false), &paint.bytes[at]);
  }
  return paint;
}

Element summable_element(Random& random) {
  return element_of(random.pick({T::f32, T::f32, T::f64, T::f64, T::i32, T::u32, T::i64, T::u64,
                                 T::complex_f32, T::complex_f64}));
}

Op random_op(Random& random, const Element& element) {
  return is_complex(element) ? Op::sum : random.pick({Op::sum, Op::sum, Op::min, Op::max});
}

Step& add_destination(Scene& scene, Operation operation, const Element& element,
                      std::int64_t elements, bool is_aligned) {
  Random& random = scene.random;
  const std::int64_t channels = random.one_in(3) ? random.pick({1, 2, 3, 3, 5, 5, 70}) : 0;
  const auto rank = random.pick<std::size_t>({1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 5, 7});
  Numbers extents =
      random_extents(random, rank, std::max<std::int64_t>(elements / (channels + 1), 1));
  const std::size_t channel_axis = random.pick({std::size_t{0}, rank, random.index(rank + 1)});
  if (channels > 0)
    extents.insert(extents.begin() + static_cast<std::ptrdiff_t>(channel_axis), channels);
  const Layout layout = random_layout(random, extents, element,
                                      is_aligned || !random.one_in(5) ? alignment_of(element) : 1);
  Step& step = scene.add_step(operation, scene.add_array(element, layout));
  if (channels > 0) scene.mark_channels(step, channel_axis);
  write_numbers(scene, step.destination);
  return step;
}

Array add_source(Scene& scene, const Element& element, const Numbers& extents) {
  return scene.add_array(element,
                         random_layout(scene.random, extents, element,
                                       scene.random.one_in(5) ? 1 : alignment_of(element)));
}

void add_combining(Scene& scene, std::int64_t elements) {
  Random& random = scene.random;
  const bool accumulates = random.one_in(2);
  const auto floating = [&](bool complex) {
    return element_of(complex ? random.pick({T::complex_f32, T::complex_f64})
                              : random.pick({T::f16, T::bf16, T::f32, T::f64}));
  };
  const Element to = accumulates ? summable_element(random) : floating(random.one_in(6));
  const bool converts = !accumulates || (can_negate(to) && random.one_in(2));
  const Element from = converts ? floating(is_complex(to)) : to;
  const Operation operation = random.one_in(4) ? Operation::unpack : Operation::copy;
  Step& step = add_destination(scene, operation, to, elements, accumulates);
  if (accumulates) step.accumulates = random_op(random, to);
  const Numbers extents = step.destination.extents;
  if (operation == Operation::unpack) {
    step.order = random.pick({Order::row_major, Order::column_major});
    step.source = add_source(scene, from, {count_of(extents)});
  } else if (!accumulates && random.one_in(4)) {
    step.operation = Operation::pack;
    step.channel_axis.reset();
    step.destination =
        scene.add_array_in(step.destination.allocation, to, row_major({count_of(extents)}));
    step.source = add_source(scene, from, extents);
  } else if (from.size == to.size && from.type == to.type && random.one_in(10)) {
    step.source = step.destination;
  } else {
    step.source = random.one_in(2) ? add_source(scene, from, extents)
                                   : random_input(scene, step, from, alignment_of(from));
  }
  write_numbers(scene, step.source, true);
  step.source.converted = converts;
  step.source.negated = can_negate(from) && random.one_in(3);
}

void add_scatter(Scene& scene, std::int64_t elements) {
  Random& random = scene.random;
  const Element element = summable_element(random);
  Step& step = add_destination(scene, Operation::scatter, element, elements, true);
  step.accumulates = random_op(random, element);
  const std::size_t axis = random.pick(pixel_axes(step));
  Numbers extents = step.destination.extents;
  const std::int64_t extent = extents[axis];
  extents[axis] = random.between(0, 2 * extent + 2);
  const Element index = element_of(random.pick({T::i32, T::u32, T::i64}));
  step.selector = scene.add_indices(
      index, random_layout(random, {extents[axis]}, index, alignment_of(index)), extent);
  if (random.one_in(4)) scene.count_from_one(step.selector);
  step.selector.axes = {axis};
  step.selector.along = true;
  step.source = add_source(scene, element, extents);
  step.source.negated = can_negate(element) && random.one_in(3);
  write_numbers(scene, step.source);
  if (!can_negate(element) || step.accumulates != Op::sum) return;
  // Repeats come in any order, so their sums must be exact.
  const Element part = part_of(element);
  for (const Array* array : {&step.destination, &step.source}) {
    for_each_part(scene, *array, [&](unsigned char* bytes) {
      write_real(part.type, static_cast<double>(random.between(-99, 99)) / 4, bytes);
    });
  }
}

std::vector<int> some_channels(Random& random, const Step& step) {
  std::vector<int> channels;
  for (int i = 0; step.channel_axis && i < step.destination.extents[*step.channel_axis]; ++i) {
    if (random.one_in(2)) channels.push_back(i);
  }
  return channels;
}

/// Gives the side a formula, `outward` or an array, as far as its rule and width allow.
void make_wall(Scene& scene, Step& step, std::size_t place, bool high) {
  Random& random = scene.random;
  const std::size_t axis = pixel_axes(step)[place];
  const Element& element = step.destination.element;
  Wall& wall = high ? step.walls[place].high : step.walls[place].low;
  const std::int64_t width = (high ? step.high_widths : step.low_widths)[place];
  const std::int64_t interior =
      step.destination.extents[axis] - step.low_widths[place] - step.high_widths[place];
  const bool folds_once =
      wall.rule == Rule::nearest ||
      width <= interior - (step.walls[place].on_nodes || wall.rule == Rule::reflect ? 1 : 0);
  if ((element.type == T::f32 || element.type == T::f64) && copies(wall.rule) && folds_once) {
    if (wall.rule == Rule::mirror)
      wall.formula =
          random.pick({Formula::none, Formula::plus, Formula::dirichlet, Formula::neumann});
    if (wall.rule != Rule::mirror && wall.rule != Rule::periodic && random.one_in(2))
      wall.formula = Formula::plus;
    if (wall.formula > Formula::plus) {
      wall.negates_all = false;
      wall.negated_channels.clear();
    }
    wall.cell_size = random.pick({1.0, 0.1, -1.0 / 3});
    wall.all_outward = random.one_in(8);
    if (random.one_in(4)) wall.outward_channels = some_channels(random, step);
  }
  if (wall.rule != Rule::constant && wall.formula == Formula::none) return;
  wall.constant = random_value(scene, step);
  if (!random.one_in(3)) return;
  Step slab = step;
  slab.destination.extents[axis] = width;
  wall.array = random.one_in(2) ? add_source(scene, element, slab.destination.extents)
                                : random_input(scene, slab, element, alignment_of(element));
  wall.array->negated = can_negate(element) && random.one_in(4);
  write_numbers(scene, *wall.array);
}

void add_walls(Scene& scene, std::int64_t elements) {
  Random& random = scene.random;
  const Element element = element_of(random.one_in(6) ? random.pick({T::u8, T::f16, T::complex_f64})
                                                      : random.pick({T::f32, T::f64}));
  Step& step = add_destination(scene, Operation::fill_boundary, element, elements, false);
  choose_boundary(scene, step, Limits::none);
  for (std::size_t place = 0; place < step.walls.size(); ++place) {
    make_wall(scene, step, place, false);
    make_wall(scene, step, place, true);
  }
}

void add_reduction(Scene& scene, std::int64_t elements) {
  Random& random = scene.random;
  const Element element = summable_element(random);
  Step& step = add_destination(scene, Operation::fill_boundary, element, elements, true);
  step.accumulates = random_op(random, element);
  choose_boundary(scene, step, Limits::none);
  for (Walls& walls : step.walls) {
    if (walls.on_nodes && copies(walls.low.rule) && random.one_in(3))
      walls.low.rule = walls.high.rule = Rule::periodic;
    const bool joins =
        walls.on_nodes && walls.low.rule == Rule::periodic && walls.high.rule == Rule::periodic;
    for (Wall* wall : {&walls.low, &walls.high}) {
      if (!joins && step.accumulates == Op::sum) continue;
      wall->negates_all = false;
      wall->negated_channels.clear();
    }
  }
}

}  // namespace

void write_numbers(Scene& scene, const Array& array, bool extremes) {
  if (!can_negate(array.element)) return;
  const ElementType type = part_of(array.element).type;
  for_each_part(scene, array, [&](unsigned char* bytes) {
    write_real(type, random_number(scene.random, type, extremes), bytes);
  });
}

void add_arithmetic(Scene& scene, Arithmetic kind, std::int64_t elements) {
  switch (kind) {
    case Arithmetic::combining:
      return add_combining(scene, elements);
    case Arithmetic::scatter:
      return add_scatter(scene, elements);
    case Arithmetic::walls:
      return add_walls(scene, elements);
    case Arithmetic::reduction:
      return add_reduction(scene, elements);
  }
}

}  // namespace stridefill::test
