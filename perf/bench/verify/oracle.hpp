/// \file
/// What each element of a destination's allocation must hold after a case has run.
#pragma once

#include "cases/case.hpp"

namespace perf {

/// Copies the `count` bytes that a source holds from byte `first` on.
void read_source_pattern(Index first, std::size_t count, unsigned char* bytes);

class Oracle {
 public:
  /// The case must outlive the oracle.
  explicit Oracle(const Case& c);

  /// Writes element `at` of the allocation to `bytes`, unless the case leaves it alone.
  void write(Index at, unsigned char* bytes);

 private:
  bool locate(Index at);
  bool is_selected() const;
  bool is_in_halo() const;
  Index diagonal() const;
  const Bytes& constant() const;
  void read(Index offset, unsigned char* bytes) const;
  std::size_t slot_of(Index row) const;
  void write_indexed(unsigned char* bytes);
  void write_ghost(unsigned char* bytes);
  void write_message(Index at, unsigned char* bytes) const;

  const Case& case_;
  Layouts operands_;
  Bytes value_, one_, zero_;
  const Bytes* mask_ = nullptr;
  std::vector<std::int32_t> indices_;
  std::vector<std::int32_t> places_;  ///< For each slot, where the list names its row.
  std::vector<Layouts> messages_;
  std::vector<Boundary> boundaries_;  ///< One, or one for each block of a batch.
  Indices coordinates_;
  Indices index_;  ///< Of the current element, in the view.
};

}  // namespace perf
