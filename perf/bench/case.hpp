/// \file
/// One thing to be timed, as data.
#pragma once

#include <string>
#include <vector>

#include <stridefill/identity.hpp>

#include "layout.hpp"

namespace perf {

enum class Operation {
  fill,
  masked_fill,
  masked_copy,
  set_identity,
  fill_halo,
  batch,       ///< Fills each index of the first axis as a view of its own.
  sparse_rows  ///< The array holds a banded matrix's values; the mask makes rows the identity's.
};

enum class MaskKind {
  random,  ///< Each element with probability 1/2.
  runs,    ///< Each run of 1,000 with probability 1/2.
  sparse   ///< Each element with probability 1/100.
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
    "fill", "masked_fill", "masked_copy", "set_identity", "fill_halo", "batch", "sparse_rows"};
inline const std::vector<std::string> mask_names = {"random", "runs", "sparse"};
inline const std::vector<std::string> arrangement_names = {"same", "transposed", "per_row",
                                                           "per_column"};

template <class Enum>
const std::string& name_of(Enum value, const std::vector<std::string>& names) {
  return names[static_cast<std::size_t>(value)];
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
  Array array;
  MaskKind mask = MaskKind::random;
  Arrangement mask_arrangement = Arrangement::same;
  Arrangement source_arrangement = Arrangement::same;
  stridefill::Part part = stridefill::Part::full;  ///< Full or upper.
  Index halo_width = 2;
  bool checks_rows_once = false;  ///< Sparse rows come from `checked_rows`.
  /// What CUDA, or OpenMP with AVX-512, is held to.
  std::vector<Target> targets;
  bool in_quick_run = false;
  bool shows_blas_fill = false;

  bool has_mask() const;
  /// Whether the cost of making calls matters more than the bytes do.
  bool is_about_calls() const;
};

/// Throws `std::invalid_argument` if the array's rank does not suit the operation.
void check_rank(const Case& c);

/// The array and the options that matter to the operation, in words.
std::string describe(const Case& c);

/// An operand that the operation lacks is laid out as the destination. An identity's "mask" has the
/// column minus the row as its offset.
Layouts operands_of(const Case& c);

/// The views that a fill, a halo or a batch consists of.
std::vector<Layout> pieces_of(const Case& c);

/// The bytes that a call covers. A masked call counts its whole destination.
Index bytes_of(const Case& c);

/// The number that fills write into a channel. Every scalar type holds it exactly.
inline double fill_number(Index channel) { return static_cast<double>(7 + channel); }

using Bytes = std::vector<unsigned char>;

/// The element that fills write.
Bytes fill_element(const Array& array);
/// The element with `number` in every channel.
Bytes uniform_element(const Array& array, double number);

}  // namespace perf
