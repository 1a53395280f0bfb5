/// \file
/// One thing to be timed, as data.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <stridefill/identity.hpp>

#include "cases/boundary.hpp"
#include "cases/layout.hpp"

namespace perf {

enum class Operation {
  fill,
  masked_fill,
  masked_copy,
  set_identity,
  fill_halo,
  batch,        ///< Fills each index of the first axis as a view of its own.
  sparse_rows,  ///< The array holds a banded matrix's values; the mask makes rows the identity's.
  copy,
  pack,
  unpack,
  upload,
  download,
  fill_indexed,  ///< This and the next two take a list of indices into the first axis.
  gather,
  scatter,
  boundary,        ///< `fill_halo` with a rule for each side.
  boundary_batch,  ///< The same in a batch: each index of the first axis has rules of its own.
  pack_halo        ///< A batch that packs a message for each neighbour, across corners too.
};

enum class MaskKind {
  random,  ///< Each element with probability 1/2.
  runs,    ///< Each run of 1,000 with probability 1/2.
  sparse,  ///< Each element with probability 1/100.
  thirty   ///< Each element with probability 3/10.
};

/// The share of the elements that a mask selects.
double chance_of(MaskKind kind);

/// How stridefill is called, for a `copy` or a `boundary`.
enum class Calls {
  direct,
  in_batch,         ///< Recorded once in a `Batch`, which is then run.
  for_each_channel  ///< A `fill_halo` for each index of the channel axis.
};

/// How a mask or source lies in memory, compared with the destination.
enum class Arrangement {
  same,        ///< Dense, in the same axis order.
  transposed,  ///< Dense, in the opposite order.
  per_row,     ///< Broadcast along the fastest axis.
  per_column   ///< Broadcast along every other axis.
};

// The names of the enumerators, in their order.
inline const std::vector<std::string> operation_names = {
    "fill",         "masked_fill", "masked_copy", "set_identity", "fill_halo",      "batch",
    "sparse_rows",  "copy",        "pack",        "unpack",       "upload",         "download",
    "fill_indexed", "gather",      "scatter",     "boundary",     "boundary_batch", "pack_halo"};
inline const std::vector<std::string> mask_names = {"random", "runs", "sparse", "thirty"};
inline const std::vector<std::string> arrangement_names = {"same", "transposed", "per_row",
                                                           "per_column"};

template <class Enum>
const std::string& name_of(Enum value, const std::vector<std::string>& names) {
  return names[static_cast<std::size_t>(value)];
}

/// The enumerator called `name`, which must be one of `names`.
template <class Enum>
Enum named(const std::string& name, const std::vector<std::string>& names) {
  return static_cast<Enum>(std::find(names.begin(), names.end(), name) - names.begin());
}

/// stridefill is to be at least `speedup` times as fast as `reference`.
struct Target {
  std::string reference;
  double speedup = 1;
};

struct Case {
  std::string suite;
  std::string name;
  Operation operation = Operation::fill;
  Array array;                  ///< The destination.
  std::optional<Array> source;  ///< Without one, a source follows `source_arrangement`.
  MaskKind mask = MaskKind::random;
  Index mask_bytes = 1;       ///< The size of a mask's element.
  bool is_exclusive = false;  ///< A masked call may rewrite the unselected elements.
  Calls calls = Calls::direct;
  Arrangement mask_arrangement = Arrangement::same;
  Arrangement source_arrangement = Arrangement::same;
  stridefill::Part part = stridefill::Part::full;  ///< Full or upper.
  Index halo_width = 2;
  std::string boundary_text = "periodic";
  Boundary boundary;          ///< What `complete_case` reads from that text.
  Index rows_per_index = 20;  ///< An index list names one row out of each group of this many.
  Index index_run = 1;        ///< It names this many rows together, out of as many groups.
  bool shuffles_indices = false;
  Index shuffle_window = 0;       ///< Indices move only within each so many places. 0 for anywhere.
  bool checks_rows_once = false;  ///< Sparse rows come from `checked_rows`.
  bool fills_zeros = false;       ///< Of the fill that is an identity's limit.
  Index bytes_also_read = 0;      ///< By the fill that is a limit.
  /// What CUDA, or OpenMP with AVX-512, is held to.
  std::vector<Target> targets;
  bool in_quick_run = false;
  bool shows_blas_fill = false;

  bool is(std::initializer_list<Operation> operations) const;
  bool has_mask() const;
  bool has_indices() const;
  /// Whether it reads an array other than the destination, the mask and the indices.
  bool has_source() const;
  bool has_boundary() const;
  /// Whether it sets ghost cells, by rules or to a constant.
  bool has_ghosts() const;
  /// Whether it copies from one part of the destination to another.
  bool works_in_place() const;
  /// Whether one side is in host memory, whatever the device.
  bool is_transfer() const;
  /// Whether the cost of making calls matters more than the bytes do.
  bool is_about_calls() const;
  /// Whether it is one of the many layouts of a random suite.
  bool is_in_sweep() const { return suite.rfind("random", 0) == 0; }
};

/// The array and the options that matter to the operation, in words.
std::string describe(const Case& c);

/// The rules of a case that `has_ghosts`.
Boundary boundary_of(const Case& c);

/// The whole view that a case reads as its source.
Layout source_of(const Case& c);

/// The destination, the mask or index list, and the source, over the elements that are visited. An
/// operand that the operation lacks is laid out as the destination. An identity's "mask" has the
/// column minus the row as its offset. With an index list, the first axis is as long as the list.
Layouts operands_of(const Case& c);

/// The views that a fill, a halo or a batch consists of.
std::vector<Layout> pieces_of(const Case& c);

/// The plain copies that a case consists of, in order, or none if it is more than plain copies.
std::vector<Layouts> copies_of(const Case& c);

/// The rows that an index list names. They do not repeat.
std::vector<std::int32_t> indices_of(const Case& c);

/// The bytes that a call covers. A masked call counts its whole destination.
Index bytes_of(const Case& c);

/// The number that fills write into a channel. Every scalar type holds it exactly.
inline double fill_number(Index channel) { return static_cast<double>(7 + channel); }

using Bytes = std::vector<unsigned char>;

/// The element that fills write.
Bytes fill_element(const Case& c);
/// The element with `number` in every channel.
Bytes uniform_element(const Array& array, double number);

}  // namespace perf
