/// \file
/// Erases a call's types, after the checks that the types alone allow.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>

#include <stridefill/call.hpp>
#include <stridefill/detail/value_for.hpp>

namespace stridefill::detail {

enum class Operation {
  fill,
  masked_fill,
  masked_copy,
  set_identity,
  fill_halo,
  fill_indexed,
  copy,
  pack,
  unpack,
  gather,
  scatter,
  upload,
  download,
  reduce_halo
};

/// Their names, as messages and the labels of kernels give them.
inline constexpr const char* operation_names[] = {
    "fill",         "masked_fill", "masked_copy", "set_identity", "fill_halo",
    "fill_indexed", "copy",        "pack",        "unpack",       "gather",
    "scatter",      "upload",      "download",    "reduce_halo"};
inline constexpr std::size_t operation_count = std::size(operation_names);
static_assert(operation_count == static_cast<std::size_t>(Operation::reduce_halo) + 1);

constexpr const char* name_of(Operation operation) noexcept {
  return operation_names[static_cast<std::size_t>(operation)];
}

/// One call with its types erased. It points at the caller's arguments, so it lives for one full
/// expression.
struct Call {
  Operation operation;
  const Descriptor* destination;
  const Value* value = nullptr;
  const Descriptor* selector = nullptr;  ///< The mask or the index list.
  const Descriptor* source = nullptr;
  Unselected unselected = Unselected::keep;
  Order order = Order::row_major;
  const Identity* identity = nullptr;
  const IndexList* low_widths = nullptr;
  const IndexList* high_widths = nullptr;
  /// A halo has one of `value`, `side` and `boundary`.
  const Side* side = nullptr;
  const Boundary* boundary = nullptr;
  const Descriptor* skipped = nullptr;
  Op op = Op::sum;  ///< Of `reduce_halo`.
};

/// The type of a value for `Dst` that is given in braces.
template <class Dst>
using Braced = BracedValue<ElementOf<Dst>>;

/// The call of `operation` on `destination`, once its type has been checked.
template <class T, class Owner>
Call call_on(Operation operation, const View<T, Owner>& destination) {
  static_assert(!std::is_const_v<T>, "stridefill: the destination's elements are const");
  return {operation, &destination.descriptor()};
}

template <class M, class Owner>
const Descriptor* mask_of(const View<M, Owner>& mask) {
  static_assert(std::is_void_v<M> || is_integer_or_bool(element_type<M>),
                "stridefill: a mask holds bool or integers; a floating-point mask is refused "
                "because -0.0 and NaN are neither clearly zero nor clearly set");
  return &mask.descriptor();
}

template <class I, class Owner>
const Descriptor* integers_of(const View<I, Owner>& array) {
  if constexpr (!std::is_void_v<I>) {
    static_assert(is_integer_or_bool(element_type<I>) && sizeof(I) >= 4,
                  "stridefill: indices and their count are 32- or 64-bit integers");
  }
  return &array.descriptor();
}

template <class Dst>
Call fill_call(const Dst& destination, const Value& value, Operation operation = Operation::fill) {
  Call call = call_on(operation, destination);
  call.value = &value;
  return call;
}

template <class Dst, class Mask>
Call masked_fill_call(const Dst& destination, const Mask& mask, const Value& value) {
  Call call = fill_call(destination, value, Operation::masked_fill);
  call.selector = mask_of(mask);
  return call;
}

/// Any operation that has a source.
template <class Dst, class Src>
Call copy_call(Operation operation, const Dst& destination, const Src& source,
               Order order = Order::row_major) {
  using T = typename Dst::value_type;
  using S = typename Src::value_type;
  static_assert(std::is_void_v<T> || std::is_void_v<S> || std::is_same_v<const T, const S> ||
                    (element_type<T> == element_type<S> && element_type<T> != ElementType::opaque),
                "stridefill: the source must have the destination's element type; between floating "
                "types, pass converted(source)");
  Call call = call_on(operation, destination);
  call.source = &source.descriptor();
  call.order = order;
  return call;
}

template <class Dst, class Mask, class Src>
Call masked_copy_call(const Dst& destination, const Mask& mask, const Src& source,
                      Unselected unselected) {
  Call call = copy_call(Operation::masked_copy, destination, source);
  call.selector = mask_of(mask);
  call.unselected = unselected;
  return call;
}

/// A gather or a scatter.
template <class Dst, class Src, class Indices>
Call indexed_copy_call(Operation operation, const Dst& destination, const Src& source,
                       const Indices& indices) {
  Call call = copy_call(operation, destination, source);
  call.selector = integers_of(indices);
  return call;
}

template <class Dst>
Call identity_call(const Dst& destination, const Identity& identity) {
  Call call = call_on(Operation::set_identity, destination);
  call.identity = &identity;
  return call;
}

template <class T>
constexpr void check_has_one_and_zero() {
  static_assert(std::is_void_v<T> || element_type<T> != ElementType::opaque,
                "stridefill: an element that is not a number has no 1 and 0; pass "
                "Identity().diagonal(...).off_diagonal(...)");
}

/// A halo's last argument as a `Side`, a `Boundary`, or a `Value` for elements of `T`.
template <class T, class V>
decltype(auto) halo_filling_for(const V& filling) {
  if constexpr (std::is_same_v<V, Side> || std::is_same_v<V, Boundary>) {
    return filling;
  } else {
    return Value(value_for<T>(filling));
  }
}

template <class Dst, class Filling>
Call halo_call(const Dst& destination, const IndexList& low, const IndexList& high,
               const Filling& filling) {
  Call call = call_on(Operation::fill_halo, destination);
  call.low_widths = &low;
  call.high_widths = &high;
  if constexpr (std::is_same_v<Filling, Side>) {
    call.side = &filling;
  } else if constexpr (std::is_same_v<Filling, Boundary>) {
    call.boundary = &filling;
  } else {
    call.value = &filling;
  }
  return call;
}

/// Tells a halo's rules from a second list of widths.
template <class Rules>
using IfRules = std::enable_if_t<std::is_same_v<Rules, Side> || std::is_same_v<Rules, Boundary>>;

template <class Dst, class Rules>
Call reduction_call(const Dst& destination, const IndexList& low, const IndexList& high,
                    const Rules& rules, Op op) {
  Call call = halo_call(destination, low, high, rules);
  call.operation = Operation::reduce_halo;
  call.op = op;
  return call;
}

template <class Dst, class Indices>
Call indexed_call(const Dst& destination, const Indices& indices, const Value& value) {
  Call call = fill_call(destination, value, Operation::fill_indexed);
  call.selector = integers_of(indices);
  return call;
}

template <class C, class Owner>
Call counting_into(const View<C, Owner>& skipped, Call call) {
  static_assert(!std::is_const_v<C>, "stridefill: the count of skipped indices is const");
  call.skipped = integers_of(skipped);
  return call;
}

}  // namespace stridefill::detail
