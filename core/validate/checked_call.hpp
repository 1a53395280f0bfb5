#pragma once

#include <cstdint>

#include <stridefill/boundary.hpp>
#include <stridefill/detail/message.hpp>

#include "core/launch/backend.hpp"
#include "core/plan/plan.hpp"

namespace stridefill::detail {

/// Repeats one element's bytes for each of `channels` channels.
void repeat_for_channels(unsigned char* bytes, std::size_t element_size, int channels) noexcept;

/// The array from which a side takes its values.
struct WallArray {
  const SideValue* given;
  Operand operand;
  std::int64_t strides[max_rank];  ///< Along the destination's axes.
};

/// One side of a halo, in the terms of the kernels.
struct CheckedSide {
  const Side* given;  ///< Null in a halo of one value.
  Rule rule;
  bool shares_end;
  bool per_channel = false;  ///< Whether its constant or its signs differ between channels.
  bool constant_per_channel = false;
  bool computes = false;
  const unsigned char* constant = nullptr;  ///< Its value, converted to the element.
  const ChannelSet* negation = nullptr;     ///< Null if it changes no sign.
  const WallArray* array = nullptr;
};

/// A call that has passed every check, with its values converted. It points at the call's
/// arguments. Its members are defined by subject, in the `check_*.cpp` files of this folder.
class CheckedCall {
 public:
  /// Throws `Error` for any bad input. The two backends must reach the destination and the inputs;
  /// they differ only for a transfer between the host and a device.
  CheckedCall(const Backend& writer, const Backend& reader, const Call& call);
  CheckedCall(const Backend& backend, const Call& call) : CheckedCall(backend, backend, call) {}

  // `whole` points into this object.
  CheckedCall(const CheckedCall&) = delete;
  CheckedCall& operator=(const CheckedCall&) = delete;
  ~CheckedCall() = default;

  bool is_halo() const noexcept { return call_.low_widths != nullptr; }
  /// Whether a halo has a `Side` or a `Boundary`, and not one value.
  bool has_rules() const noexcept { return call_.side != nullptr || call_.boundary != nullptr; }
  bool has_corners() const noexcept {
    return call_.boundary == nullptr || call_.boundary->has_corners();
  }
  /// The low (0) or high (1) side of one of the destination's axes, which is not its channels.
  const CheckedSide& side(int axis, int high) const noexcept { return sides_[axis][high]; }
  /// Whether the axis is on nodes and periodic on both sides, so that its end points are one point.
  bool joins_ends(int axis) const noexcept;

  /// Whether a side that has ghosts computes, or has an array.
  bool is_wall(int axis, int high) const noexcept {
    return ((computing_sides_ | sides_with_arrays_) >> (2 * axis + high) & 1) != 0;
  }
  bool has_walls() const noexcept { return (computing_sides_ | sides_with_arrays_) != 0; }

  template <class Visit>
  void for_each_wall_array(const Visit& visit) const {
    for (int side = 0; sides_with_arrays_ >> side != 0; ++side) {
      if ((sides_with_arrays_ >> side & 1) != 0) visit(arrays_[side / 2][side % 2]);
    }
  }

  unsigned char value[max_element_size];
  unsigned char diagonal[max_element_size];

  /// The work as the user gave it: the destination's axes in its order, and one element to a run.
  Plan whole;
  /// Whether there is nothing to write in the destination.
  bool empty = false;
  int channel_axis = -1;
  /// The axis along which the value changes, or -1.
  int value_axis = -1;

  /// For an operation with indices: the axis that walks the list, and where to count those that
  /// are out of range, if `counter_size` is above 0.
  Axis index_list{};
  Operand counter{};
  int counter_size = 0;

  /// For a halo: each axis's low and high width, which together never exceed its extent.
  std::int64_t widths[max_rank][2];
  std::int64_t highest_listed_channel = -1;  ///< By `negating` or `outward`.
  bool is_real = false;  ///< If it has walls: whether the element is `float` or `double`.
  const unsigned char* element_signs = nullptr;

 private:
  const char* operation() const noexcept { return name_of(whole.operation); }

  // checked_call.cpp
  void take_destination(const Descriptor& dst, const char* name = "destination");
  bool suits_channels(int channels) const;
  bool take_value(const Value& given, unsigned char* bytes);
  void take_identity(const Identity::Settings& identity);

  // check_inputs.cpp
  bool take_input(const Descriptor& array, const char* name, Operand& operand,
                  std::int64_t Axis::*stride);
  bool take_mask();
  void check_source_type(const Descriptor& src, const char* name);
  void take_masked_copy();
  void take_copy(const Descriptor& src, const char* name = "source");
  void take_pack();
  void take_unpack();

  // check_arithmetic.cpp
  void take_conversion(const Descriptor& src, const char* name);
  void take_accumulation(Op op, const char* what);
  void take_reduction();
  void check_device_computes() const;

  // check_indices.cpp
  int take_index_list();
  void check_origin(const Descriptor& array, int axis, const char* name) const;
  void use_indices(std::int64_t extent, std::int64_t stride, bool slices_have_elements);
  void take_indexed_destination();
  void take_gather();
  void take_counter();

  // check_halo.cpp
  void take_widths(const IndexList& given, int high);
  void take_halo();
  void take_rules();
  void take_side(int axis, int high);
  void take_channel_set(const ChannelSet& set, int axis, int high, const char* verb, Term advice);
  const Side& given_side(int axis, int high) const noexcept { return *sides_[axis][high].given; }
  int rules_axis(int axis) const noexcept;

  // check_walls.cpp
  void take_formula(int axis, int high);
  void take_wall_array(int axis, int high);
  void check_wall_arrays_are_not_written() const;
  Descriptor slab(int axis, int high) const noexcept;
  Message name_of_side(int axis, int high) const;

  const Backend& writer_;
  const Backend& reader_;
  const Call& call_;
  const Descriptor* dst_ = nullptr;
  const char* dst_name_ = nullptr;
  bool is_readable_ = false;      ///< Whether a halo's destination is known to be.
  unsigned computing_sides_ = 0;  ///< A bit for each: `2 * axis + high`.
  unsigned sides_with_arrays_ = 0;
  unsigned axes_on_nodes_ = 0;  ///< A bit for each.
  union {                       // Leaves the sides unmade until they are needed.
    CheckedSide sides_[max_rank][2];
  };
  unsigned char constants_[max_rank][2][max_element_size];
  WallArray arrays_[max_rank][2];
};

}  // namespace stridefill::detail
