#pragma once

#include <type_traits>

#include <stridefill/call.hpp>

namespace stridefill::detail {

enum class Operation { fill, masked_fill, masked_copy, set_identity, fill_halo, fill_indexed };

/// One call with its types erased. It points at the caller's arguments, so it lives for one full
/// expression.
struct Call {
  Operation operation;
  const Descriptor* destination;
  const Value* value = nullptr;
  const Descriptor* selector = nullptr;  ///< The mask or the index list.
  const Descriptor* source = nullptr;
  Unselected unselected = Unselected::keep;
  const Identity* identity = nullptr;
  const IndexList* low_widths = nullptr;
  const IndexList* high_widths = nullptr;
  const Descriptor* skipped = nullptr;
};

template <class T, class V>
constexpr void check_value() {
  if constexpr (!std::is_void_v<T> && !std::is_same_v<V, Value>) {
    constexpr ElementType to = element_type<T>;
    constexpr ElementType from = element_type<V>;
    static_assert(to != ElementType::opaque || std::is_same_v<const T, const V>,
                  "stridefill: an element that is not a number takes a value of its own type only");
    static_assert(to == ElementType::opaque || from != ElementType::opaque,
                  "stridefill: a numeric element takes a number as its value");
    static_assert(to == ElementType::opaque || is_complex(to) || !is_complex(from),
                  "stridefill: a real element cannot hold a complex value");
  }
}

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

/// `V` is the type in which the caller gave `value`.
template <class V, class Dst>
Call fill_call(const Dst& destination, const Value& value, Operation operation = Operation::fill) {
  check_value<typename Dst::value_type, V>();
  Call call = call_on(operation, destination);
  call.value = &value;
  return call;
}

template <class V, class Dst, class Mask>
Call masked_fill_call(const Dst& destination, const Mask& mask, const Value& value) {
  Call call = fill_call<V>(destination, value, Operation::masked_fill);
  call.selector = mask_of(mask);
  return call;
}

template <class Dst, class Mask, class Src>
Call masked_copy_call(const Dst& destination, const Mask& mask, const Src& source,
                      Unselected unselected) {
  using T = typename Dst::value_type;
  using S = typename Src::value_type;
  static_assert(std::is_void_v<T> || std::is_void_v<S> || std::is_same_v<const T, const S> ||
                    (element_type<T> == element_type<S> && element_type<T> != ElementType::opaque),
                "stridefill: the source must have the destination's element type");
  Call call = call_on(Operation::masked_copy, destination);
  call.selector = mask_of(mask);
  call.source = &source.descriptor();
  call.unselected = unselected;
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

template <class V, class Dst>
Call halo_call(const Dst& destination, const IndexList& low, const IndexList& high,
               const Value& value) {
  Call call = fill_call<V>(destination, value, Operation::fill_halo);
  call.low_widths = &low;
  call.high_widths = &high;
  return call;
}

template <class V, class Dst, class Indices>
Call indexed_call(const Dst& destination, const Indices& indices, const Value& value) {
  Call call = fill_call<V>(destination, value, Operation::fill_indexed);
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
