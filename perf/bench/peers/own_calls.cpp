// stridefill's side of each case.

#include <memory>

#include <stridefill/stridefill.hpp>

#include "peers/implementation.hpp"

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
  return sf::untyped_view(memory, scalar, layout.extents, layout.strides);
}

/// Makes the views of a case's operands.
struct Views {
  sf::View<void> destination(const Layout& layout) const {
    const bool is_on_host = c.operation == Operation::download;
    return pixels(is_on_host ? sf::MemoryKind::host : handles.kind, handles.destination, layout);
  }

  sf::View<void> source(const Layout& layout) const {
    const bool is_on_host = c.operation == Operation::upload;
    return pixels(is_on_host ? sf::MemoryKind::host : handles.kind, handles.source, layout);
  }

  /// The scalars of a dense layout, as a buffer of rank 1.
  sf::View<void> buffer(void* handle, const Layout& dense) const {
    const Index channels = c.array.channels;
    return view_of(handles.kind, handle, c.array.scalar, 1,
                   {dense.offset * channels, {dense.count() * channels}, {1}});
  }

  sf::View<void> mask() const {
    const Layout layout = operands_of(c)[1];
    const sf::ElementType type = c.mask_bytes == 8   ? sf::ElementType::i64
                                 : c.mask_bytes == 4 ? sf::ElementType::i32
                                 : c.mask_bytes == 2 ? sf::ElementType::i16
                                                     : sf::ElementType::u8;
    return view_of(handles.kind, handles.mask, sf::element_of(type), 1, layout);
  }

  sf::View<void> indices() const {
    const Layout list{0, {operands_of(c)[1].extents[0]}, {1}};
    return view_of(handles.kind, handles.mask, sf::element_of<std::int32_t>(), 1, list);
  }

  sf::View<void> pixels(sf::MemoryKind kind, void* handle, const Layout& layout) const {
    const auto view = view_of(kind, handle, c.array.scalar, c.array.channels, layout);
    return c.array.channels > 1 ? sf::channels(view) : view;
  }

  const Case& c;
  const Handles& handles;
};

sf::Value value_of(const Array& array) {
  if (array.channels == 1) return fill_number(0);
  sf::Value value = sf::Value::no_channels();
  for (Index i = 0; i < array.channels; ++i) value.add_channel(fill_number(i));
  return value;
}

sf::Side unsigned_side(Rule rule, const Array& array) {
  switch (rule) {
    case Rule::constant:
      return sf::Side::constant(value_of(array));
    case Rule::nearest:
      return sf::Side::nearest();
    case Rule::mirror:
      return sf::Side::mirror();
    case Rule::reflect:
      return sf::Side::reflect();
    case Rule::periodic:
      return sf::Side::periodic();
    case Rule::skip:
      break;
  }
  return sf::Side::skip();
}

sf::Side side_of(const SideRule& rule, const Array& array) {
  if (!rule.negates) return unsigned_side(rule.rule, array);
  if (rule.negated_channel < 0) return unsigned_side(rule.rule, array).negating();
  return unsigned_side(rule.rule, array).negating({static_cast<int>(rule.negated_channel)});
}

/// The arguments of one `fill_halo` with rules.
struct GhostCall {
  sf::View<void> cells;
  Indices widths;
  sf::Boundary rules;
};

GhostCall ghost_call(const Case& c, const sf::View<void>& cells, const Boundary& boundary) {
  GhostCall call{cells, {}, sf::Boundary()};
  for (const AxisRules& rules : boundary) {
    const auto axis = static_cast<int>(call.widths.size());
    if (rules.is_channels) {
      call.cells = sf::channels(call.cells, axis);
      continue;
    }
    call.widths.push_back(rules.has_ghosts ? c.halo_width : 0);
    call.rules.low(axis, side_of(rules.sides[0], c.array))
        .high(axis, side_of(rules.sides[1], c.array));
  }
  return call;
}

/// The one call of a case, or those for each of its blocks or channels.
std::vector<GhostCall> ghost_calls(const Views& views) {
  const Case& c = views.c;
  const Layout whole = layout_of(c.array);
  const sf::View<void> cells = views.destination(whole);
  const bool has_blocks = c.operation == Operation::boundary_batch;
  if (!has_blocks && c.calls != Calls::for_each_channel) return {ghost_call(c, cells, c.boundary)};

  const std::size_t axis = has_blocks ? 0 : channel_axis(c.boundary);
  std::vector<GhostCall> calls;
  for (Index i = 0; i < whole.extents[axis]; ++i) {
    Boundary boundary = has_blocks ? rotated(c.boundary, i) : of_one_channel(c.boundary, i);
    boundary.erase(boundary.begin() + static_cast<std::ptrdiff_t>(axis));
    calls.push_back(ghost_call(c, cells.at(static_cast<int>(axis), i), boundary));
  }
  return calls;
}

/// `Q` is a queue or a dry run. A batch gives its first entry, and a transfer gives nothing.
template <class Q>
std::function<void(Q&)> call_of(const Case& c, const Handles& handles) {
  const Views views{c, handles};
  const Layout whole = layout_of(c.array);
  const auto dst = views.destination(c.operation == Operation::batch ? pieces_of(c)[0] : whole);
  const auto src = views.source(source_of(c));
  const sf::Value value = value_of(c.array);

  switch (c.operation) {
    case Operation::fill:
    case Operation::batch:
      return [=](Q& q) { sf::fill(q, dst, value); };
    case Operation::masked_fill:
      if (c.is_exclusive) {
        return
            [=, mask = views.mask()](Q& q) { sf::masked_fill(q, sf::exclusive(dst), mask, value); };
      }
      return [=, mask = views.mask()](Q& q) { sf::masked_fill(q, dst, mask, value); };
    case Operation::masked_copy:
      if (c.is_exclusive) {
        return
            [=, mask = views.mask()](Q& q) { sf::masked_copy(q, sf::exclusive(dst), mask, src); };
      }
      return [=, mask = views.mask()](Q& q) { sf::masked_copy(q, dst, mask, src); };
    case Operation::set_identity:
      return [dst, part = c.part](Q& q) { sf::set_identity(q, dst, sf::Identity().part(part)); };
    case Operation::fill_halo:
      return [=, widths = Indices(whole.rank(), c.halo_width)](Q& q) {
        sf::fill_halo(q, dst, widths, value);
      };
    case Operation::copy:
      return [=](Q& q) { sf::copy(q, dst, src); };
    case Operation::pack:
    case Operation::pack_halo: {
      const Layouts first = copies_of(c)[0];
      return [buffer = views.buffer(handles.destination, first[0]),
              face = views.source(first[2])](Q& q) { sf::pack(q, buffer, face); };
    }
    case Operation::unpack:
      return [dst, buffer = views.buffer(handles.source, source_of(c))](Q& q) {
        sf::unpack(q, dst, buffer);
      };
    case Operation::fill_indexed:
      return [=, rows = views.indices()](Q& q) { sf::fill_indexed(q, dst, rows, value); };
    case Operation::gather:
      return [=, rows = views.indices()](Q& q) { sf::gather(q, dst, src, rows); };
    case Operation::scatter:
      return [=, rows = views.indices()](Q& q) { sf::scatter(q, dst, rows, src); };
    case Operation::boundary:
    case Operation::boundary_batch: {
      std::vector<GhostCall> calls = ghost_calls(views);
      if (c.operation == Operation::boundary_batch) calls.erase(calls.begin() + 1, calls.end());
      return [calls](Q& q) {
        for (const GhostCall& call : calls) sf::fill_halo(q, call.cells, call.widths, call.rules);
      };
    }
    case Operation::upload:
    case Operation::download:
    case Operation::sparse_rows:
      break;
  }
  return nullptr;
}

Work batch_work(const sf::Queue& queue, const Views& views) {
  const Case& c = views.c;
  const auto batch = std::make_shared<sf::Batch>(queue);
  if (c.operation == Operation::batch) {
    const sf::Value value = value_of(c.array);
    for (const Layout& piece : pieces_of(c)) batch->fill(views.destination(piece), value);
  } else if (c.operation == Operation::pack_halo) {
    for (const Layouts& message : copies_of(c)) {
      batch->pack(views.buffer(views.handles.destination, message[0]), views.source(message[2]));
    }
  } else if (c.operation == Operation::copy) {
    batch->copy(views.destination(layout_of(c.array)), views.source(source_of(c)));
  } else {
    for (const GhostCall& call : ghost_calls(views)) {
      batch->fill_halo(call.cells, call.widths, call.rules);
    }
  }
  return {[batch] { batch->run(); }};
}

}  // namespace

Work own_work(const sf::Queue& queue, const Case& c, const Handles& handles) {
  const Views views{c, handles};
  if (c.calls == Calls::in_batch ||
      c.is({Operation::batch, Operation::pack_halo, Operation::boundary_batch})) {
    return batch_work(queue, views);
  }
  if (!c.is_transfer()) {
    return {[queue, call = call_of<const sf::Queue>(c, handles)] { call(queue); }};
  }
  const auto dst = views.destination(layout_of(c.array));
  const auto src = views.source(source_of(c));
  if (c.operation == Operation::upload) return {[=] { sf::upload(queue, dst, src); }};
  return {[=] { sf::download(queue, dst, src); }};
}

std::string own_plan(const sf::Queue& queue, const Case& c, const Handles& handles) {
  const auto call = call_of<sf::DryRun>(c, handles);
  if (!call) return "This operation has no single plan.";
  sf::DryRun dry(queue);
  call(dry);
  return dry.text();
}

}  // namespace perf
