#include "scene.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <numeric>
#include <sstream>

namespace stridefill::test {
namespace {

constexpr std::int64_t line_bytes = 64;

void grow_with_noise(Bytes& bytes, std::size_t size, Random& random) {
  static const Bytes noise = [] {
    Bytes made(100003);
    Random source(0);
    for (auto& byte : made) byte = static_cast<unsigned char>(2 * source.between(1, 127));
    return made;
  }();
  while (bytes.size() < size) {
    const std::size_t first = random.index(noise.size());
    const std::size_t count = std::min(size - bytes.size(), noise.size() - first);
    bytes.insert(bytes.end(), noise.data() + first, noise.data() + first + count);
  }
}

template <class List>
void print(std::ostream& out, const char* label, const List& list) {
  out << ' ' << label << " (";
  for (std::size_t i = 0; i < list.size(); ++i) out << (i == 0 ? "" : ", ") << list[i];
  out << ')';
}

void print(std::ostream& out, const char* role, const Array& array) {
  if (array.element.size == 0) return;
  out << "\n  " << role << ": " << array.element.size << "-byte elements at " << array.offset
      << " of allocation " << array.allocation << ',';
  print(out, "shape", array.extents);
  print(out, "byte strides", array.byte_strides);
  if (array.along) print(out, "along", array.axes);
  if (array.first_index == 1) out << " from 1";
  if (array.inverted) out << " inverted";
  if (array.negated) out << " negated, of type " << static_cast<int>(array.element.type);
}

void print(std::ostream& out, const Wall& wall) {
  constexpr std::array<const char*, 6> rules = {"skip",   "constant", "nearest",
                                                "mirror", "reflect",  "periodic"};
  out << rules.at(static_cast<std::size_t>(wall.rule));
  if (wall.constant.per_channel) out << " per channel";
  if (wall.negates_all) out << " negating";
  if (!wall.negated_channels.empty()) print(out, "negating", wall.negated_channels);
  if (wall.formula != Formula::none) out << ", formula " << static_cast<int>(wall.formula);
  if (wall.all_outward || !wall.outward_channels.empty()) out << ", outward";
  if (wall.array) print(out, "array", *wall.array);
}

void print_boundary(std::ostream& out, const Step& step) {
  if (step.without_corners) out << " without corners";
  for (std::size_t axis = 0; axis < step.walls.size(); ++axis) {
    out << "\n  rules " << axis << ": ";
    print(out, step.walls[axis].low);
    out << " | ";
    print(out, step.walls[axis].high);
    if (step.walls[axis].on_nodes) out << ", on nodes";
  }
}

/// 2^32 and INT64_MIN look like index 0 to a kernel that reads half of a 64-bit index.
std::int64_t index_out_of_range(Random& random, const Element& element, std::int64_t extent) {
  if (element.size == 8 && random.one_in(3))
    return random.pick<std::int64_t>({1LL << 32, INT64_MIN});
  return random.pick<std::int64_t>({-1, extent, -extent, INT32_MIN});
}

}  // namespace

Axes all_axes(std::size_t rank) {
  Axes axes(rank);
  std::iota(axes.begin(), axes.end(), std::size_t{0});
  return axes;
}

Element element_of_size(std::int64_t size) {
  for (const auto type : {ElementType::u8, ElementType::u16, ElementType::u32, ElementType::u64}) {
    if (element_of(type).size == static_cast<std::size_t>(size)) return element_of(type);
  }
  return {ElementType::opaque, static_cast<std::size_t>(size)};
}

std::vector<Element> floating_elements() {
  using T = ElementType;
  std::vector<Element> elements;
  for (const T type : {T::f8_e4m3, T::f8_e5m2, T::f16, T::bf16, T::f32, T::f64, T::long_double,
                       T::complex_f32, T::complex_f64, T::complex_long_double}) {
    elements.push_back(element_of(type));
  }
  return elements;
}

bool can_negate(const Element& element) {
  static const std::vector<Element> floating = floating_elements();
  return std::any_of(floating.begin(), floating.end(),
                     [&](const Element& other) { return other.type == element.type; });
}

std::int64_t count_of(const Numbers& extents) {
  return std::accumulate(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies<>());
}

bool advance(Numbers& index, const Numbers& extents) {
  for (std::size_t axis = index.size(); axis > 0; --axis) {
    ++index[axis - 1];
    if (index[axis - 1] < extents[axis - 1]) return true;
    index[axis - 1] = 0;
  }
  return false;
}

Layout dense(const Numbers& extents, const Axes& order) {
  Layout layout{extents, Numbers(extents.size())};
  std::int64_t stride = 1;
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    layout.strides[*axis] = stride;
    stride *= extents[*axis];
  }
  return layout;
}

Layout row_major(const Numbers& extents) { return dense(extents, all_axes(extents.size())); }

Layout column_major(const Numbers& extents) {
  const Axes axes = all_axes(extents.size());
  return dense(extents, Axes(axes.rbegin(), axes.rend()));
}

Span span_of(const Array& array) {
  Span span{array.offset, array.offset + static_cast<std::int64_t>(array.element.size)};
  for (std::size_t axis = 0; axis < array.extents.size(); ++axis) {
    if (array.extents[axis] == 0) return {array.offset, array.offset};
    const std::int64_t reach = (array.extents[axis] - 1) * array.byte_strides[axis];
    (reach < 0 ? span.begin : span.end) += reach;
  }
  return span;
}

Axes pixel_axes(const Step& step) {
  Axes axes = all_axes(step.destination.extents.size());
  axes.erase(std::remove(axes.begin(), axes.end(), step.channel_axis), axes.end());
  return axes;
}

bool works_in_place(const Step& step) {
  const auto is_destination = [&](const Array& input) {
    return input.element.size > 0 && input.allocation == step.destination.allocation &&
           input.offset == step.destination.offset;
  };
  return step.operation == Operation::fill_boundary || step.accumulates ||
         is_destination(step.selector) || is_destination(step.source);
}

std::string to_string(const Step& step) {
  constexpr std::array<const char*, 15> operations = {"fill",
                                                      "masked_fill",
                                                      "masked_copy",
                                                      "masked_copy with Unselected::zero",
                                                      "set_identity",
                                                      "fill_halo",
                                                      "fill_indexed",
                                                      "copy",
                                                      "pack",
                                                      "unpack",
                                                      "gather",
                                                      "scatter",
                                                      "fill_halo with a Boundary",
                                                      "upload",
                                                      "download"};
  constexpr std::array<const char*, 3> parts = {"full", "upper", "lower"};
  std::ostringstream out;
  out << operations.at(static_cast<std::size_t>(step.operation));
  if (step.channel_axis) out << ", channel axis " << *step.channel_axis;
  if (step.accumulates) out << ", accumulating by Op " << static_cast<int>(*step.accumulates);
  if (step.source.converted)
    out << ", converted from type " << static_cast<int>(step.source.element.type);
  if (step.value.per_channel) out << ", a value per channel";
  if (step.operation == Operation::set_identity) {
    out << ", " << parts.at(static_cast<std::size_t>(step.part)) << ", offset "
        << step.diagonal_offset << ", axes " << step.row_axis << " and " << step.column_axis;
  }
  if (step.order == Order::column_major) out << ", column-major";
  if (step.operation == Operation::fill_halo || step.operation == Operation::fill_boundary) {
    print(out, "low", step.low_widths);
    print(out, "high", step.high_widths);
    print_boundary(out, step);
  }
  print(out, "destination", step.destination);
  print(out, "mask or indices", step.selector);
  print(out, "source", step.source);
  if (step.skipped) print(out, "skipped", *step.skipped);
  return out.str();
}

Array Scene::add_array(const Element& element, const Layout& layout) {
  const std::size_t allocation = arrays % allocation_limit;
  ++arrays;
  return add_array_in(allocation, element, layout);
}

Array Scene::add_array_in(std::size_t allocation, const Element& element, const Layout& layout) {
  Array array{
      allocation, 0, element, layout.extents, layout.strides, all_axes(layout.extents.size())};
  if (!layout.strides_in_bytes) {
    for (auto& stride : array.byte_strides) stride *= static_cast<std::int64_t>(element.size);
  }
  if (array.allocation == allocations.size()) allocations.emplace_back();
  Bytes& bytes = allocations[array.allocation];
  const auto used = static_cast<std::int64_t>(bytes.size());
  const std::int64_t line = (used + guard_bytes + line_bytes - 1) / line_bytes * line_bytes;
  array.offset = line + layout.misalignment - span_of(array).begin;
  grow_with_noise(bytes, static_cast<std::size_t>(span_of(array).end + guard_bytes), random);
  return array;
}

Array Scene::add_mask(const Element& element, const Layout& layout, MaskKind kind) {
  Array mask = add_array(element, layout);
  write_mask(mask, kind);
  return mask;
}

Array Scene::add_indices(const Element& element, const Layout& layout, std::int64_t extent) {
  Array indices = add_array(element, layout);
  indices.skipping = extent == 0 || !random.one_in(3);
  const Span span = span_of(indices);
  const auto size = static_cast<std::int64_t>(element.size);
  for (std::int64_t at = span.begin; at < span.end; at += size) {
    const bool strays = extent == 0 || (indices.skipping && random.one_in(8));
    write_integer(
        indices, at,
        strays ? index_out_of_range(random, element, extent) : random.between(0, extent - 1));
  }
  return indices;
}

Array Scene::add_distinct_indices(const Element& element, const Layout& layout,
                                  std::int64_t extent) {
  Array indices = add_array(element, layout);
  Axes unused = all_axes(static_cast<std::size_t>(extent));
  random.shuffle(unused);
  indices.skipping = indices.extents[0] > extent || !random.one_in(3);
  for (std::int64_t i = 0; i < indices.extents[0]; ++i) {
    std::int64_t index = index_out_of_range(random, element, extent);
    if (!unused.empty() && !(indices.skipping && random.one_in(8))) {
      index = static_cast<std::int64_t>(unused.back());
      unused.pop_back();
    }
    write_integer(indices, indices.offset + i * indices.byte_strides[0], index);
  }
  return indices;
}

void Scene::count_from_one(Array& indices) {
  indices.first_index = 1;
  for (std::int64_t i = 0; i < indices.extents[0]; ++i) {
    const std::int64_t at = indices.offset + i * indices.byte_strides[0];
    std::int64_t index = 0;
    std::memcpy(&index, allocations[indices.allocation].data() + at, indices.element.size);
    write_integer(indices, at, index + 1);
  }
}

void Scene::write_mask(const Array& array, MaskKind kind) {
  const Span span = span_of(array);
  const auto size = static_cast<std::int64_t>(array.element.size);
  const std::size_t run_length = random.pick<std::size_t>({20, 100, 1000});
  // One bit only, in any place, so that a kernel must look at all of them.
  const std::size_t places =
      array.element.type == ElementType::boolean ? 1 : 8 * array.element.size;
  bool selected = kind == MaskKind::all || (kind == MaskKind::runs && random.one_in(2));
  for (std::int64_t at = span.begin; at < span.end; at += size) {
    if (kind == MaskKind::random) selected = random.one_in(2);
    if (kind == MaskKind::runs && random.one_in(run_length)) selected = !selected;
    if (kind == MaskKind::sparse) selected = random.one_in(100);
    if (kind == MaskKind::nearly_all) selected = !random.one_in(100);
    const std::uint64_t word = selected ? std::uint64_t{1} << (random.bits() & (places - 1)) : 0;
    write_integer(array, at, static_cast<std::int64_t>(word));
  }
}

void Scene::write_integer(const Array& array, std::int64_t offset, std::int64_t number) {
  std::memcpy(allocations[array.allocation].data() + offset, &number, array.element.size);
}

Step& Scene::add_step(Operation operation, const Array& destination) {
  Step& step = steps.emplace_back();
  step.operation = operation;
  step.destination = destination;
  step.value = paint(destination.element);
  if (operation == Operation::set_identity) {
    step.off_diagonal = paint(destination.element);
    step.row_axis = destination.extents.size() - 2;
    step.column_axis = destination.extents.size() - 1;
  }
  return step;
}

void Scene::mark_channels(Step& step, std::size_t axis) {
  step.channel_axis = axis;
  const Element& element = step.destination.element;
  const auto channels = static_cast<std::size_t>(step.destination.extents[axis]);
  if (channels * element.size > max_element_size) return;
  if (!random.one_in(4)) step.value = paint(element, channels);
  if (random.one_in(2)) step.off_diagonal = paint(element, channels);
}

Paint Scene::paint(const Element& element, std::size_t channels) {
  Paint made{Bytes(element.size * std::max<std::size_t>(channels, 1)), channels > 0};
  // Zero, and other patterns with a short period, are where kernels take short cuts.
  if (random.one_in(10)) return made;
  const std::size_t period =
      random.one_in(5) ? random.pick<std::size_t>({1, 2, 3, 4, 8}) : made.bytes.size();
  for (std::size_t i = 0; i < made.bytes.size(); ++i) {
    made.bytes[i] =
        i < period ? static_cast<unsigned char>(random.bits() | 1U) : made.bytes[i - period];
  }
  return made;
}

}  // namespace stridefill::test
