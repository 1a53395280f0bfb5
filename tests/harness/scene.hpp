/// \file
/// Calls as plain data, with the memory they work on. The oracle and the library both play them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <stridefill/stridefill.hpp>

#include "random.hpp"

namespace stridefill::test {

using Bytes = std::vector<unsigned char>;
using Numbers = std::vector<std::int64_t>;
using Axes = std::vector<std::size_t>;

/// 0, 1, ..., rank - 1.
Axes all_axes(std::size_t rank);

/// An unsigned integer where there is one of that size, else opaque bytes.
Element element_of_size(std::int64_t size);

struct Layout {
  Numbers extents;
  Numbers strides;
  std::int64_t misalignment = 0;  ///< Bytes from a 64-byte boundary to the lowest element.
  bool strides_in_bytes = false;
};

/// A dense layout. `order` lists the axes from the outermost in.
Layout dense(const Numbers& extents, const Axes& order);
Layout row_major(const Numbers& extents);
Layout column_major(const Numbers& extents);

/// An array within one of a scene's allocations.
struct Array {
  std::size_t allocation = 0;
  std::int64_t offset = 0;
  Element element;
  Numbers extents;
  Numbers byte_strides;
  Axes axes;           ///< Of an input: the destination's axis for each of its own.
  bool along = false;  ///< Whether the call states `axes`, or leaves them to the rank.
  bool inverted = false;
};

/// The bytes from an array's lowest element to the end of its highest.
struct Span {
  std::int64_t begin;
  std::int64_t end;
};

Span span_of(const Array& array);

/// The bits of one scalar, or of one per channel.
struct Paint {
  Bytes bytes;
  bool per_channel = false;
};

enum class Operation {
  fill,
  masked_fill,
  masked_copy,
  masked_copy_or_zero,
  set_identity,
  fill_halo,
  fill_indexed
};

inline const std::vector<Operation> masked_operations = {
    Operation::masked_fill, Operation::masked_copy, Operation::masked_copy_or_zero};
inline const std::vector<Operation> all_operations = {
    Operation::fill,         Operation::masked_fill,
    Operation::masked_copy,  Operation::masked_copy_or_zero,
    Operation::set_identity, Operation::fill_halo,
    Operation::fill_indexed};

/// One call. Each operation reads the members that it needs.
struct Step {
  Operation operation = Operation::fill;
  Array destination;
  std::optional<std::size_t> channel_axis;
  Paint value;
  Array selector;  ///< The mask or the index list.
  Array source;
  std::optional<Array> skipped;

  Paint off_diagonal;
  std::int64_t diagonal_offset = 0;
  Part part = Part::full;
  std::size_t row_axis = 0;
  std::size_t column_axis = 0;

  Numbers low_widths;
  Numbers high_widths;
};

/// The destination's axes but for its channels.
Axes pixel_axes(const Step& step);

/// Whether the destination is its own mask or source.
bool works_in_place(const Step& step);

std::string to_string(const Step& step);

enum class MaskKind { random, runs, sparse, nearly_all, all, none };

inline const std::vector<MaskKind> all_mask_kinds = {MaskKind::random, MaskKind::runs,
                                                     MaskKind::sparse, MaskKind::nearly_all,
                                                     MaskKind::all,    MaskKind::none};

/// Memory, and the steps to take on it in order. Fresh memory holds even bytes other than 0 and
/// values hold odd bytes or 0, so that no stray byte goes unseen by chance.
struct Scene {
  explicit Scene(std::uint64_t seed) : random(seed) {}

  /// A new array between guard bytes.
  Array add_array(const Element& element, const Layout& layout);
  Array add_mask(const Element& element, const Layout& layout, MaskKind kind);
  /// A list of indices into an axis of `extent`, with repeats and some out of range.
  Array add_indices(const Element& element, const Layout& layout, std::int64_t extent);

  /// Makes an existing array of integers a mask of this kind.
  void write_mask(const Array& array, MaskKind kind);
  /// Sets the integer at `offset` bytes into the array's allocation.
  void write_integer(const Array& array, std::int64_t offset, std::int64_t number);

  /// A step with scalar values, whose matrix axes are the last two. The next step moves it.
  Step& add_step(Operation operation, const Array& destination);
  /// Marks the step's channels, and gives it a value per channel if that many bytes fit in one.
  void mark_channels(Step& step, std::size_t axis);
  /// A scalar, or with `channels` above 0 one for each.
  Paint paint(const Element& element, std::size_t channels = 0);

  Random random;
  /// Arrays take turns among this many allocations.
  std::size_t allocation_limit = 3;
  /// With 0, an allocation ends with its last array, so that a memory checker sees stray reads.
  std::int64_t guard_bytes = 128;
  /// Whether random steps may count skipped indices, which a batch cannot.
  bool counts_skipped = false;
  std::size_t arrays = 0;
  std::vector<Bytes> allocations;
  std::vector<Step> steps;
};

}  // namespace stridefill::test
