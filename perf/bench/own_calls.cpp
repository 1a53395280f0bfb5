// stridefill's side of each case.

#include <memory>

#include <stridefill/stridefill.hpp>

#include "implementation.hpp"

namespace perf {
namespace {

namespace sf = stridefill;

sf::View<void> view_of(sf::MemoryKind kind, void* handle, const sf::Element& scalar, Index channels,
                       Layout layout) {
  const sf::Memory memory{kind, handle, layout.offset * channels * static_cast<Index>(scalar.size)};
  if (channels > 1) {
    for (Index& stride : layout.strides) stride *= channels;
    layout.extents.push_back(channels);
    layout.strides.push_back(1);
  }
  const auto view = sf::untyped_view(memory, scalar, layout.extents, layout.strides);
  return channels > 1 ? sf::channels(view) : view;
}

sf::Value value_of(const Array& array) {
  if (array.channels == 1) return fill_number(0);
  sf::Value value = sf::Value::no_channels();
  for (Index i = 0; i < array.channels; ++i) value.add_channel(fill_number(i));
  return value;
}

sf::View<void> destination_of(const Array& array, const Handles& handles, const Layout& layout) {
  return view_of(handles.kind, handles.destination, array.scalar, array.channels, layout);
}

/// `Q` is a queue or a dry run. A batch gives the fill of its first view.
template <class Q>
std::function<void(Q&)> call_of(const Case& c, const Handles& handles) {
  const Layouts operands = operands_of(c);
  const auto dst = destination_of(
      c.array, handles, c.operation == Operation::batch ? pieces_of(c).front() : operands[0]);
  const auto mask =
      view_of(handles.kind, handles.mask, sf::element_of<std::uint8_t>(), 1, operands[1]);
  const auto src =
      view_of(handles.kind, handles.source, c.array.scalar, c.array.channels, operands[2]);
  const sf::Value value = value_of(c.array);
  const Indices widths(operands[0].rank(), c.halo_width);

  switch (c.operation) {
    case Operation::masked_fill:
      return [=](Q& q) { sf::masked_fill(q, dst, mask, value); };
    case Operation::masked_copy:
      return [=](Q& q) { sf::masked_copy(q, dst, mask, src); };
    case Operation::set_identity:
      return [dst, part = c.part](Q& q) { sf::set_identity(q, dst, sf::Identity().part(part)); };
    case Operation::fill_halo:
      return [=](Q& q) { sf::fill_halo(q, dst, widths, value); };
    default:
      return [=](Q& q) { sf::fill(q, dst, value); };
  }
}

}  // namespace

Work own_work(const sf::Queue& queue, const Case& c, const Handles& handles) {
  if (c.operation != Operation::batch) {
    return {[queue, call = call_of<const sf::Queue>(c, handles)] { call(queue); }};
  }
  const auto batch = std::make_shared<sf::Batch>(queue);
  const sf::Value value = value_of(c.array);
  for (const Layout& piece : pieces_of(c)) {
    batch->fill(destination_of(c.array, handles, piece), value);
  }
  return {[batch] { batch->run(); }};
}

std::string own_plan(const sf::Queue& queue, const Case& c, const Handles& handles) {
  sf::DryRun dry(queue);
  call_of<sf::DryRun>(c, handles)(dry);
  return dry.text();
}

}  // namespace perf
