// The lambdas for copies and index lists.

#include "peers/bodies.hpp"
#include "peers/kokkos_loops.hpp"

namespace perf {

/// The offsets are those of row `i`, and the list moves one operand to row `indices[i]`.
/// It is outside the unnamed namespace, where nvcc could not launch it.
template <class T>
struct IndexedBody {
  KOKKOS_INLINE_FUNCTION void operator()(Index at, Index i, Index source_at) const {
    const Index rows_moved = indices[i] - i;
    if (source == nullptr) {
      destination[at + rows_moved * pitch] = value;
    } else {
      destination[at + rows_moved * pitch] = source[source_at + rows_moved * source_pitch];
    }
  }
  T* destination;
  const std::int32_t* indices;
  const T* source;  ///< Null for a fill.
  T value;
  Index pitch, source_pitch;  ///< 0 for the operand that is not indexed.
};

namespace {

template <class T>
Work copy_loops(const Device& device, const Case& c, const Handles& handles) {
  const Copy<T> body(c, handles);
  std::vector<Work> launches;
  for (const Layouts& copy : copies_of(c)) launches.push_back(loop_over(device, copy, body));
  return in_turn(launches);
}

template <class T>
Work indexed_loop(const Device& device, const Case& c, const Handles& handles) {
  const Layouts operands = operands_of(c);
  const bool gathers = c.operation == Operation::gather;
  const IndexedBody<T> body{static_cast<T*>(handles.destination),
                            static_cast<const std::int32_t*>(handles.mask),
                            c.has_source() ? static_cast<const T*>(handles.source) : nullptr,
                            from_bytes<T>(fill_element(c)),
                            gathers ? 0 : operands[0].strides[0],
                            gathers ? operands[2].strides[0] : 0};
  return loop_over(device, operands, body);
}

}  // namespace

Work copy_lambdas(const Device& device, const Case& c, const Handles& handles) {
  Work work;
  with_element(c.array.element_size(),
               [&](auto element) { work = copy_loops<decltype(element)>(device, c, handles); });
  return work;
}

Work indexed_lambda(const Device& device, const Case& c, const Handles& handles) {
  Work work;
  with_element(c.array.element_size(),
               [&](auto element) { work = indexed_loop<decltype(element)>(device, c, handles); });
  return work;
}

}  // namespace perf
