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

/// Every floating and complex element: those that can be negated.
std::vector<Element> floating_elements();
bool can_negate(const Element& element);

/// The product of the extents.
std::int64_t count_of(const Numbers& extents);

/// Moves to the next index in row-major order. After the last it returns false, and is all zeros.
bool advance(Numbers& index, const Numbers& extents);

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
  bool negated = false;
  bool skipping = false;
  bool converted = false;
  int first_index = 0;  ///< Of an index list: 1 if it counts as Fortran does.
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
  fill_indexed,
  copy,
  pack,
  unpack,
  gather,
  scatter,
  fill_boundary,  ///< `fill_halo` with a `Boundary`.
  upload,
  download
};

inline const std::vector<Operation> masked_operations = {
    Operation::masked_fill, Operation::masked_copy, Operation::masked_copy_or_zero};
/// All that a batch can record, which leaves out the two transfers.
inline const std::vector<Operation> all_operations = {
    Operation::fill,         Operation::masked_fill,
    Operation::masked_copy,  Operation::masked_copy_or_zero,
    Operation::set_identity, Operation::fill_halo,
    Operation::fill_indexed, Operation::copy,
    Operation::pack,         Operation::unpack,
    Operation::gather,       Operation::scatter,
    Operation::fill_boundary};

inline bool has_index_list(Operation operation) {
  return operation == Operation::fill_indexed || operation == Operation::gather ||
         operation == Operation::scatter;
}

enum class Rule { skip, constant, nearest, mirror, reflect, periodic };

inline const std::vector<Rule> all_rules = {Rule::skip,   Rule::constant, Rule::nearest,
                                            Rule::mirror, Rule::reflect,  Rule::periodic};

/// Whether the rule takes its ghosts from the interior.
inline bool copies(Rule rule) { return rule != Rule::skip && rule != Rule::constant; }

/// What a copying rule does with a value. The last two go with `Rule::mirror`.
enum class Formula { none, plus, dirichlet, neumann };

/// One side of an axis under a `Boundary`.
struct Wall {
  Rule rule = Rule::skip;
  Paint constant;  ///< Or a formula's value.
  bool negates_all = false;
  std::vector<int> negated_channels;
  Formula formula = Formula::none;
  std::optional<Array> array{};  ///< In place of `constant`.
  double cell_size = 1;
  bool all_outward = false;
  std::vector<int> outward_channels{};
};

/// Both sides of an axis.
struct Walls {
  Wall low;
  Wall high;
  bool on_nodes = false;
};

/// One call. Each operation reads the members that it needs.
struct Step {
  Operation operation = Operation::fill;
  Array destination;
  std::optional<std::size_t> channel_axis;
  Paint value;
  Array selector;  ///< The mask or the index list.
  Array source;    ///< A `pack` writes its buffer, the destination, and an `unpack` reads its own.
  Order order = Order::row_major;
  bool exclusive = false;  ///< Whether a masked call says that it may blend.
  /// With a source, it marks the destination. With a boundary, it makes the call `reduce_halo`.
  std::optional<Op> accumulates;
  std::optional<Array> skipped;

  Paint off_diagonal;
  std::int64_t diagonal_offset = 0;
  Part part = Part::full;
  std::size_t row_axis = 0;
  std::size_t column_axis = 0;

  Numbers low_widths;
  Numbers high_widths;
  /// One for each axis but the channels. A step that has them has as many widths.
  std::vector<Walls> walls;
  bool without_corners = false;
};

/// The destination's axes but for its channels.
Axes pixel_axes(const Step& step);

/// Whether the step reads its destination: as a mask, as a source, or for its ghost cells.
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
  /// The same in an allocation that exists, or in the next one.
  Array add_array_in(std::size_t allocation, const Element& element, const Layout& layout);
  Array add_mask(const Element& element, const Layout& layout, MaskKind kind);
  /// A list of indices into an axis of `extent`, with repeats. Most lists have some out of range,
  /// and are marked `skipping`.
  Array add_indices(const Element& element, const Layout& layout, std::int64_t extent);
  /// The same without repeats, so that a scatter has one right result.
  Array add_distinct_indices(const Element& element, const Layout& layout, std::int64_t extent);

  /// Makes a list count from 1, and still name the same slices.
  void count_from_one(Array& indices);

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
  /// Whether allocation 0 stays in the host's memory, for uploads and downloads.
  bool has_host_allocation = false;
  std::size_t arrays = 0;
  std::vector<Bytes> allocations;
  std::vector<Step> steps;
};

}  // namespace stridefill::test
