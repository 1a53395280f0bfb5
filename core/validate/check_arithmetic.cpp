// The checks of `converted`, `accumulating` and `reduce_halo`.
#include <optional>

#include "core/interface/message.hpp"
#include "core/validate/checked_call.hpp"
#include "core/validate/operand_checks.hpp"

namespace stridefill::detail {
namespace {

/// The `Number` of which an element of this type is one or two, if typed work has any.
constexpr std::optional<Number> number_of(ElementType type) noexcept {
  constexpr ElementType types[] = {ElementType::f16, ElementType::bf16, ElementType::f32,
                                   ElementType::f64, ElementType::i32,  ElementType::u32,
                                   ElementType::i64, ElementType::u64};
  const ElementType part = is_complex(type) ? facts_of(type).part : type;
  for (int number = number_f16; number <= number_u64; ++number) {
    if (types[number] == part) return static_cast<Number>(number);
  }
  return std::nullopt;
}

Combine combine_of(const char* operation, Op op) {
  switch (op) {
    case Op::sum:
      return combine_sum;
    case Op::min:
      return combine_min;
    case Op::max:
      return combine_max;
  }
  refuse(operation, "unknown Op ", static_cast<int>(op));
}

}  // namespace

/// Takes a source of another type than the destination's.
void CheckedCall::take_conversion(const Descriptor& src, const char* name) {
  const ElementType type = dst_->element.type;
  const Number to = number_of(type).value_or(number_u64);
  const Number from = number_of(src.element.type).value_or(number_u64);
  const bool converts =
      to <= number_f64 && from <= number_f64 && is_complex(type) == is_complex(src.element.type);
  if (!converts || !src.converted) {
    Message advice = message_of("they must be of one type");
    if (src.converted) {
      advice = message_of("a conversion is between two ", Term::floating,
                          " types of 2, 4 or 8 bytes, ", "or between two complex types of 8 or 16");
    } else if (converts && call_.selector == nullptr) {
      advice = message_of(advice, ", or to convert it, ", Term::pass_converted);
    }
    refuse(operation(), "the ", name, " holds ", type_of(src.element), ", but the ", dst_name_,
           " holds ", type_of(dst_->element), "; ", advice);
  }
  whole.work.what = what_combined;
  whole.numbers.dst = static_cast<std::uint8_t>(to);
  whole.numbers.src = static_cast<std::uint8_t>(from);
}

/// Makes the work combine by `op`. A message says that some elements cannot `what`.
void CheckedCall::take_accumulation(Op op, const char* what) {
  const Descriptor& dst = *dst_;
  const Combine combine = combine_of(operation(), op);
  const Number number = number_of(dst.element.type).value_or(number_f16);
  if (number < number_f32) {
    refuse(operation(), "elements of ", type_of(dst.element), " cannot ", what, ": that takes ",
           Term::floating,
           " types and integers of 4 or 8 bytes, and for sums complexes of 8 or 16");
  }
  if (combine != combine_sum && is_complex(dst.element.type)) {
    refuse(operation(), "elements of ", type_of(dst.element), " have no min or max, only a sum");
  }
  whole.work.what = what_combined;
  whole.numbers = {static_cast<std::uint8_t>(number), static_cast<std::uint8_t>(number),
                   static_cast<std::uint8_t>(combine)};
  if (empty) return;
  Descriptor parts = dst;
  parts.element.size = std::size_t{1} << size_shift_of(number);
  check_aligned(parts, whole.dst, {operation(), dst_name_});
  check_memory(reader_, dst, {operation(), dst_name_});
}

void CheckedCall::check_device_computes() const {
  const Number to = number_of(dst_->element.type).value_or(number_u64);
  const Number from = whole.work.is_typed() ? static_cast<Number>(whole.numbers.src) : to;
  for (const Backend* backend : {&writer_, &reader_}) {
    backend->check_arithmetic(to, whole.work.is_indexed(), operation());
    if (from != to) backend->check_arithmetic(from, false, operation());
  }
}

void CheckedCall::take_reduction() {
  take_accumulation(call_.op, "be reduced");
  for (int axis = 0; axis < whole.rank; ++axis) {
    for (int high = 0; high < 2 && axis != channel_axis; ++high) {
      const Side& given = given_side(axis, high);
      if (given.computes()) {
        refuse(operation(), name_of_side(axis, high), " computes, so its ghosts are no copies; ",
               "give the rule that only copies, or a constant to leave them out");
      }
      if (given.negates() && call_.op != Op::sum) {
        refuse(operation(), name_of_side(axis, high), " negates, which only a sum can; ",
               "for min and max give the rule without negating");
      }
      if (given.negates() && joins_ends(axis)) {
        refuse(operation(), name_of_side(axis, high),
               " negates, but the two end points of a periodic ", Term::axis,
               " on nodes are one point, which cannot have two signs");
      }
    }
  }
}

}  // namespace stridefill::detail
