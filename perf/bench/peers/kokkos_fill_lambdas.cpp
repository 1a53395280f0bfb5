// The lambdas for fills, identities and masks.

#include "peers/bodies.hpp"
#include "peers/kokkos_loops.hpp"

namespace perf {
namespace {

template <class Body>
Work loop_of(const Device& device, const Case& c, const Handles& handles) {
  return loop_over(device, operands_of(c), Body(c, handles));
}

template <class T, class Mask>
Work masked_loop(const Device& device, const Case& c, const Handles& handles) {
  if (c.has_source()) return loop_of<MaskedCopy<T, Mask>>(device, c, handles);
  return loop_of<MaskedFill<T, Mask>>(device, c, handles);
}

template <class T>
Work masked_loop_of(const Device& device, const Case& c, const Handles& handles) {
  if constexpr (sizeof(T) == 4 || sizeof(T) == 8) {
    if (c.mask_bytes == 2) return masked_loop<T, U16>(device, c, handles);
    if (c.mask_bytes == 4) return masked_loop<T, U32>(device, c, handles);
    if (c.mask_bytes == 8) return masked_loop<T, U64>(device, c, handles);
  }
  return masked_loop<T, U8>(device, c, handles);
}

template <class T>
Work fill_loop(const Device& device, const Case& c, const Handles& handles) {
  if (c.operation == Operation::fill) return loop_of<Fill<T>>(device, c, handles);
  return loop_of<Identity<T>>(device, c, handles);
}

}  // namespace

Work fill_lambda(const Device& device, const Case& c, const Handles& handles) {
  Work work;
  with_element(c.array.element_size(),
               [&](auto element) { work = fill_loop<decltype(element)>(device, c, handles); });
  return work;
}

Work masked_lambda(const Device& device, const Case& c, const Handles& handles) {
  Work work;
  with_element(c.array.element_size(),
               [&](auto element) { work = masked_loop_of<decltype(element)>(device, c, handles); });
  return work;
}

}  // namespace perf
