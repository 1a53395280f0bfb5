// The procedure of modules/call.f90, which runs or records every operation.

#include <string>
#include <string_view>

#include <stridefill/copies.hpp>
#include <stridefill/operations.hpp>

#include "handles.hpp"
#include "options.hpp"
#include "sides.hpp"
#include "values.hpp"

namespace stridefill::fortran {
namespace {

/// As `options` in modules/call.f90. Each operation has a few of them.
struct Options {
  Argument value, channel_dim, inverted, along, unselected, src_along, negated, order, dim,
      skipping, diagonal, off_diagonal, offset, part, widths, high, exclusive, converted,
      accumulating, op, skipped, entry;
};

Op to_op(const char* name, const Argument& op) {
  return static_cast<Op>(to_choice(name, op, 0, 2, "sf_op_sum, sf_op_min or sf_op_max"));
}

/// A call on the array `a`. Its members turn the arguments into those of the C++ operation.
struct Request {
  std::string_view operation;
  const Operand& a;
  const Argument* given_src;
  const Argument* given_mask;
  const Argument* given_indices;
  const Options& given;

  Value value(const char* name, const Argument& argument) const {
    return to_value(name, to_operand(name, argument), a.type, a.array.channel_axis >= 0);
  }

  Value value() const { return value("value", given.value); }

  /// Marks `array`, the argument `name`, with the dimensions of `a` that `list` gives it.
  void take_along(const char* list_name, const Argument& list, const char* name,
                  Descriptor& array) const {
    if (!list.is_present()) return;
    const IndexList dimensions = to_integers(list_name, list);
    if (dimensions.size() != static_cast<std::size_t>(array.rank)) {
      refuse(list_name, "has " + std::to_string(dimensions.size()) + " entries, and " + name +
                            " has rank " + std::to_string(array.rank));
    }
    array.has_along = true;
    for (int i = 0; i < array.rank; ++i) {
      array.along[i] = static_cast<std::int8_t>(to_axis(list_name, dimensions[i], a.array));
    }
  }

  View<void> mask() const {
    Operand operand = to_operand("mask", *given_mask);
    operand.array.inverted = to_flag("inverted", given.inverted);
    take_along("along", given.along, "mask", operand.array);
    return operand.view();
  }

  View<void> source() const {
    const char* name = operation == "unpack" ? "buffer" : "src";
    Operand operand = to_operand(name, *given_src);
    // The library compares the types that it knows, and of the others only the sizes.
    if ((operand.type.is_opaque() || a.type.is_opaque()) && !(operand.type == a.type)) {
      refuse(name, "is " + name_of(operand.type) + ", and the array written is " + name_of(a.type) +
                       "; a source must have its type, kind and length");
    }
    operand.array.negated = to_flag("negated", given.negated);
    operand.array.converted = to_flag("converted", given.converted);
    if (operation == "masked_copy") {
      take_along("src_along", given.src_along, name, operand.array);
    } else {
      take_along("along", given.along, name, operand.array);
    }
    return operand.view();
  }

  View<void> indices() const {
    Operand operand = to_operand("indices", *given_indices);
    if (!operand.type.is_integer()) refuse("indices", "must be integers");
    const int axis = to_axis("dim", to_integer("dim", given.dim, 1), a.array);
    operand.array.first_index = 1;
    operand.array.skipping = to_flag("skipping", given.skipping);
    operand.array.has_along = true;
    operand.array.along[0] = static_cast<std::int8_t>(axis);
    return operand.view();
  }

  View<void> skipped() const {
    const Operand operand = to_operand("skipped", given.skipped);
    if (!operand.type.is_integer()) refuse("skipped", "must be an integer");
    return operand.view();
  }

  Unselected unselected() const {
    return static_cast<Unselected>(to_choice("unselected", given.unselected, 0, 1,
                                             "sf_unselected_keep or sf_unselected_zero"));
  }

  Order order() const {
    return static_cast<Order>(
        to_choice("order", given.order, 1, 1, "sf_order_column_major or sf_order_row_major"));
  }

  Identity identity() const {
    Identity result;
    if (given.diagonal.is_present()) result.diagonal(value("diagonal", given.diagonal));
    if (given.off_diagonal.is_present()) {
      result.off_diagonal(value("off_diagonal", given.off_diagonal));
    }
    result.offset(to_integer("offset", given.offset));
    result.part(static_cast<Part>(
        to_choice("part", given.part, 0, 2, "sf_part_full, sf_part_upper or sf_part_lower")));
    const int channels = a.array.channel_axis;
    result.axes(channels == 0 ? 1 : 0, channels == 0 || channels == 1 ? 2 : 1);
    return result;
  }
};

/// Makes the calls at once. Its members are named as a `Batch`'s are.
template <class Q>
struct Immediately {
  Q& queue;
  const Request& request;

  void fill(const View<void>& a, const Value& value) { stridefill::fill(queue, a, value); }
  void masked_fill(const View<void>& a, const View<void>& mask, const Value& value) {
    stridefill::masked_fill(queue, a, mask, value);
  }
  void masked_copy(const View<void>& a, const View<void>& mask, const View<void>& src,
                   Unselected unselected) {
    stridefill::masked_copy(queue, a, mask, src, unselected);
  }
  void set_identity(const View<void>& a, const Identity& identity) {
    stridefill::set_identity(queue, a, identity);
  }
  template <class Filling>
  void fill_halo(const View<void>& a, const IndexList& low, const IndexList& high,
                 const Filling& filling) {
    stridefill::fill_halo(queue, a, low, high, filling);
  }
  void reduce_halo(const View<void>& a, const IndexList& low, const IndexList& high,
                   const Boundary& boundary, Op op) {
    stridefill::reduce_halo(queue, a, low, high, boundary, op);
  }
  void fill_indexed(const View<void>& a, const View<void>& indices, const Value& value) {
    if (!request.given.skipped.is_present())
      return stridefill::fill_indexed(queue, a, indices, value);
    stridefill::fill_indexed(queue, a, indices, value, request.skipped());
  }
  void copy(const View<void>& a, const View<void>& src) {
    if (request.operation == "upload") return stridefill::upload(queue, a, src);
    if (request.operation == "download") return stridefill::download(queue, a, src);
    stridefill::copy(queue, a, src);
  }
  void pack(const View<void>& buffer, const View<void>& src, Order order) {
    stridefill::pack(queue, buffer, src, order);
  }
  void unpack(const View<void>& a, const View<void>& buffer, Order order) {
    stridefill::unpack(queue, a, buffer, order);
  }
  void gather(const View<void>& a, const View<void>& src, const View<void>& indices) {
    if (!request.given.skipped.is_present()) return stridefill::gather(queue, a, src, indices);
    stridefill::gather(queue, a, src, indices, request.skipped());
  }
  void scatter(const View<void>& a, const View<void>& indices, const View<void>& src) {
    if (!request.given.skipped.is_present()) return stridefill::scatter(queue, a, indices, src);
    stridefill::scatter(queue, a, indices, src, request.skipped());
  }
};

template <class Target>
void submit_halo(Target& target, const Request& request) {
  const Widths widths = to_widths(request.given.widths, request.given.high, request.a.array);
  const View<void> a = request.a.view();
  const bool reduces = request.operation == "reduce_halo";
  if (is_rule(request.given.value)) {
    Boundary boundary;
    take_rule(request.given.value, request.a, boundary);
    if (reduces) {
      target.reduce_halo(a, widths.low, widths.high, boundary, to_op("op", request.given.op));
    } else {
      target.fill_halo(a, widths.low, widths.high, boundary);
    }
  } else {
    if (reduces) refuse("rule", "must be an sf_side or an sf_boundary");
    target.fill_halo(a, widths.low, widths.high, request.value());
  }
}

/// `Target` is a `Batch` or an `Immediately`.
template <class Target>
void submit(Target&& target, const Request& request) {
  const View<void> a = request.a.view();
  const std::string_view name = request.operation;
  if (name == "fill") {
    target.fill(a, request.value());
  } else if (name == "masked_fill") {
    target.masked_fill(a, request.mask(), request.value());
  } else if (name == "masked_copy") {
    target.masked_copy(a, request.mask(), request.source(), request.unselected());
  } else if (name == "set_identity") {
    target.set_identity(a, request.identity());
  } else if (name == "fill_halo" || name == "reduce_halo") {
    submit_halo(target, request);
  } else if (name == "fill_indexed") {
    target.fill_indexed(a, request.indices(), request.value());
  } else if (name == "copy" || name == "upload" || name == "download") {
    target.copy(a, request.source());
  } else if (name == "pack") {
    target.pack(a, request.source(), request.order());
  } else if (name == "unpack") {
    target.unpack(a, request.source(), request.order());
  } else if (name == "gather") {
    target.gather(a, request.source(), request.indices());
  } else if (name == "scatter") {
    target.scatter(a, request.indices(), request.source());
  } else {
    refuse("the operation", "is missing from binding/call.cpp");
  }
}

void run(QueueArgument queue, const Request& request) {
  stridefill_queue& handle = to_queue(queue);
  if (handle.dry_run) return submit(Immediately<DryRun>{*handle.dry_run, request}, request);
  submit(Immediately<Queue>{handle.queue, request}, request);
  // The compiler may have passed temporaries, which end with the call.
  if (queue != nullptr && request.a.array.memory.kind == MemoryKind::host) handle.queue.fence();
}

void record(RecordedBatch& recorded, const Request& request) {
  const Argument& entry = request.given.entry;
  // Whatever else can fail comes first, so that a call that fails is not recorded.
  set_integer("entry", entry, static_cast<std::int64_t>(recorded.types.size()) + 1);
  recorded.types.push_back(request.a.type);
  try {
    submit(recorded.batch, request);
  } catch (...) {
    recorded.types.pop_back();
    set_integer("entry", entry, 0);
    throw;
  }
}

}  // namespace

extern "C" STRIDEFILL_API int stridefill_fortran_perform(const char* name, std::size_t length,
                                                         const Argument& a, const Argument* src,
                                                         const Argument* mask,
                                                         const Argument* indices,
                                                         const Options& given, QueueArgument queue,
                                                         BatchArgument batch) {
  const std::string_view operation(name, length);
  return guarded(operation, [&] {
    Operand destination = to_operand(operation == "pack" ? "buffer" : "a", a);
    take_channel_dim(given.channel_dim, destination.array);
    destination.array.exclusive = to_flag("exclusive", given.exclusive);
    destination.array.accumulating = given.accumulating.is_present();
    destination.array.op = to_op("accumulating", given.accumulating);
    const Request request{operation, destination, src, mask, indices, given};
    if (batch != nullptr) {
      record(to_batch(batch), request);
    } else {
      run(queue, request);
    }
  });
}

}  // namespace stridefill::fortran
