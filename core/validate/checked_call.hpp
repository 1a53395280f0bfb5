#pragma once

#include <cstdint>

#include "core/launch/backend.hpp"
#include "core/plan/plan.hpp"

namespace stridefill::detail {

/// Repeats one element's bytes for each of `channels` channels.
void repeat_for_channels(unsigned char* bytes, std::size_t element_size, int channels) noexcept;

/// A call that has passed every check, with its values converted.
class CheckedCall {
 public:
  /// Throws `Error` for any bad input.
  CheckedCall(const Backend& backend, const Call& call);

  // `whole` points into this object.
  CheckedCall(const CheckedCall&) = delete;
  CheckedCall& operator=(const CheckedCall&) = delete;
  ~CheckedCall() = default;

  /// The work as the user gave it: the destination's axes in its order, and one element to a run.
  Plan whole;
  /// Whether there is nothing to write in the destination.
  bool empty;
  /// The axis along which the value changes, or -1.
  int value_axis = -1;
  /// For `fill_indexed`: the axis of `whole` that walks the list, and where to count.
  int index_axis = -1;
  Operand counter;
  int counter_size = 0;
  /// For `fill_halo`. Two widths together never exceed their extent.
  std::int64_t low_widths[max_rank];
  std::int64_t high_widths[max_rank];

  unsigned char value[max_element_size];
  unsigned char diagonal[max_element_size];

 private:
  const char* operation() const noexcept { return name_of(whole.operation); }

  void take_destination(const Backend& backend, const Descriptor& dst);
  bool take_value(const Value& given, const Descriptor& dst, unsigned char* bytes);
  bool take_input(const Backend& backend, const Descriptor& array, const Descriptor& dst,
                  const char* name, Operand& operand, std::int64_t Axis::*stride);
  void take_mask_and_source(const Backend& backend, const Call& call);
  void take_identity(const Identity::Settings& identity, const Descriptor& dst);
  void take_widths(const IndexList& widths, const Descriptor& dst, std::int64_t* taken) const;
  void take_halo(const Call& call);
  void take_indices(const Backend& backend, const Call& call);
  void take_counter(const Backend& backend, const Call& call);
};

}  // namespace stridefill::detail
