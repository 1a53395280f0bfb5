/// \file
/// An array with its type erased: where it lies, its shape and its strides.
#pragma once

#include <cstdint>

#include <stridefill/element.hpp>
#include <stridefill/export.hpp>
#include <stridefill/index_list.hpp>

namespace stridefill {

/// Who can reach an array's memory.
enum class MemoryKind : std::uint8_t {
  host,    ///< A pointer for CPU threads.
  device,  ///< A CUDA or HIP device pointer, or one from SYCL's `malloc_device`.
  shared,  ///< A pointer for both: managed or pinned memory, `malloc_shared` or `malloc_host`.
  opencl   ///< A `cl_mem`.
};

/// Where an array's element (0, ..., 0) lies.
struct Memory {
  MemoryKind kind = MemoryKind::host;  ///< Who can reach it.
  void* handle = nullptr;              ///< The pointer, or the `cl_mem`.
  std::int64_t byte_offset = 0;        ///< The element's distance from `handle`.
  /// The number of the GPU that holds `device` memory, or -1 if it is not known. A queue on another
  /// GPU refuses the array.
  int device = -1;
};

/// How `accumulating` and `reduce_halo` combine two numbers. In `min` and `max` a NaN wins, and -0
/// is below +0, so the order does not matter.
enum class Op : std::uint8_t {
  sum,  ///< Their sum. That of integers wraps round.
  min,  ///< The lesser.
  max   ///< The greater.
};

/// The one strided array that every adapter produces and every operation takes.
struct Descriptor {
  Memory memory;                             ///< Where element (0, ..., 0) lies.
  Element element;                           ///< The type of an element.
  int rank = 0;                              ///< The number of axes.
  int channel_axis = -1;                     ///< Set by `channels`.
  bool inverted = false;                     ///< Set by `inverted`.
  bool has_along = false;                    ///< Set by `along`.
  std::int8_t along[max_rank] = {};          ///< The destination's axis for each of ours.
  std::int64_t extents[max_rank] = {};       ///< The number of indices of each axis.
  std::int64_t byte_strides[max_rank] = {};  ///< The bytes from one index to the next.
  bool negated = false;                      ///< Set by `negated`.
  bool read_only = false;     ///< The array's owner forbids writing, so it cannot be a destination.
  bool skipping = false;      ///< Set by `skipping`.
  bool exclusive = false;     ///< Set by `exclusive`.
  bool converted = false;     ///< Set by `converted`.
  bool accumulating = false;  ///< Set by `accumulating`.
  Op op = Op::sum;            ///< Likewise.
  bool has_first_index = false;  ///< Set by `counting_from`.
  /// A bit for each axis whose owner numbers it from another index than 0, as an `OffsetView` may.
  std::uint8_t shifted_axes = 0;
  /// In an index list, the number that names an axis's first element.
  int first_index = 0;
};

/// The strides of a view: a list in elements, `byte_strides(list)`, or none for row-major.
struct Strides {
  /// What the strides count.
  enum class Unit {
    row_major,  ///< None are given: the array is dense, and its last index runs fastest.
    elements,   ///< Elements.
    bytes       ///< Bytes.
  };

  /// Dense and row-major.
  Strides() = default;
  /// Strides in elements, from a braced list.
  Strides(std::initializer_list<IndexList::Entry> list) : unit(Unit::elements), values(list) {}
  /// Strides in elements, from a container or an `IndexList`.
  template <class List, std::enable_if_t<std::is_convertible_v<const List&, IndexList>, int> = 0>
  Strides(const List& list) : unit(Unit::elements), values(list) {}

  Unit unit = Unit::row_major;  ///< What `values` count.
  IndexList values;             ///< One stride for each axis.
};

namespace without_adl {

/// Strides in bytes, as an image's pitch is given.
inline Strides byte_strides(const IndexList& list) {
  Strides strides(list);
  strides.unit = Strides::Unit::bytes;
  return strides;
}

}  // namespace without_adl

namespace detail {

// The work behind `View`'s members and the functions that make and mark views.
STRIDEFILL_EXPORT Descriptor describe(const Memory& memory, const Element& element,
                                      const IndexList& extents, const Strides& strides,
                                      std::int64_t element_offset = 0);
STRIDEFILL_EXPORT Descriptor slice(Descriptor array, int axis, std::int64_t begin, std::int64_t end,
                                   std::int64_t step);
STRIDEFILL_EXPORT Descriptor reverse(Descriptor array, int axis);
STRIDEFILL_EXPORT Descriptor select(Descriptor array, int axis, std::int64_t index);
STRIDEFILL_EXPORT Descriptor permute(const Descriptor& array, const IndexList& axes);
STRIDEFILL_EXPORT Descriptor mark_channels(Descriptor array, int axis);
STRIDEFILL_EXPORT Descriptor mark_first_index(Descriptor indices, std::int64_t first);
STRIDEFILL_EXPORT Descriptor mark_along(Descriptor array, const IndexList& axes);

}  // namespace detail
}  // namespace stridefill
