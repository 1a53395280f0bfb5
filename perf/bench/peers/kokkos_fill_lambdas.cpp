// The lambdas for fills, identities and masks.

#include "peers/kokkos_loops.hpp"

namespace perf {

// These are outside the unnamed namespace, where nvcc could not launch them.

template <class T>
struct FillBody {
  KOKKOS_INLINE_FUNCTION void operator()(Index at, Index /*mask_at*/, Index /*source_at*/) const {
    destination[at] = value;
  }
  T* destination;
  T value;
};

template <class T, class Mask>
struct MaskedFillBody {
  KOKKOS_INLINE_FUNCTION void operator()(Index at, Index mask_at, Index /*source_at*/) const {
    if (mask[mask_at] != 0) destination[at] = value;
  }
  T* destination;
  const Mask* mask;
  T value;
};

template <class T, class Mask>
struct MaskedCopyBody {
  KOKKOS_INLINE_FUNCTION void operator()(Index at, Index mask_at, Index source_at) const {
    if (mask[mask_at] != 0) destination[at] = source[source_at];
  }
  T* destination;
  const Mask* mask;
  const T* source;
};

template <class T>
struct IdentityBody {
  KOKKOS_INLINE_FUNCTION void operator()(Index at, Index diagonal, Index /*source_at*/) const {
    if (diagonal >= lowest_diagonal) destination[at] = diagonal == 0 ? one : T{};
  }
  T* destination;
  T one;
  Index lowest_diagonal;
};

namespace {

template <class T, class Mask>
Work masked_loop(const Device& device, LoopForm form, const Case& c, const Handles& handles) {
  auto* const destination = static_cast<T*>(handles.destination);
  const auto* const mask = static_cast<const Mask*>(handles.mask);
  if (c.has_source()) {
    const MaskedCopyBody<T, Mask> body{destination, mask, static_cast<const T*>(handles.source)};
    return loop_over(device, form, operands_of(c), body);
  }
  const MaskedFillBody<T, Mask> body{destination, mask, from_bytes<T>(fill_element(c.array))};
  return loop_over(device, form, operands_of(c), body);
}

template <class T>
Work masked_loop_of(const Device& device, LoopForm form, const Case& c, const Handles& handles) {
  if constexpr (sizeof(T) == 4 || sizeof(T) == 8) {
    if (c.mask_bytes == 2) return masked_loop<T, std::int16_t>(device, form, c, handles);
    if (c.mask_bytes == 4) return masked_loop<T, std::int32_t>(device, form, c, handles);
    if (c.mask_bytes == 8) return masked_loop<T, std::int64_t>(device, form, c, handles);
  }
  return masked_loop<T, std::uint8_t>(device, form, c, handles);
}

template <class T>
Work fill_loop(const Device& device, LoopForm form, const Case& c, const Handles& handles) {
  auto* const destination = static_cast<T*>(handles.destination);
  if (c.operation == Operation::fill) {
    const FillBody<T> body{destination, from_bytes<T>(fill_element(c.array))};
    return loop_over(device, form, operands_of(c), body);
  }
  const IdentityBody<T> body{destination, from_bytes<T>(uniform_element(c.array, 1)),
                             c.part == stridefill::Part::upper ? 0 : INT64_MIN};
  return loop_over(device, form, operands_of(c), body);
}

}  // namespace

Work fill_lambda(const Device& device, LoopForm form, const Case& c, const Handles& handles) {
  Work work;
  with_element(c.array.element_size(), [&](auto element) {
    work = fill_loop<decltype(element)>(device, form, c, handles);
  });
  return work;
}

Work masked_lambda(const Device& device, LoopForm form, const Case& c, const Handles& handles) {
  Work work;
  with_element(c.array.element_size(), [&](auto element) {
    work = masked_loop_of<decltype(element)>(device, form, c, handles);
  });
  return work;
}

}  // namespace perf
