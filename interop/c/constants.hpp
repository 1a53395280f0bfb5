/// \file
/// Pairs each constant of the C header with its C++ enumerator. Compiled programs hold the
/// constants' numbers, so nothing here depends on the order of an enumeration.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include <stridefill.h>
#include <stridefill/stridefill.hpp>

#include "status.hpp"

namespace stridefill::c {

template <class Enum>
struct Constant {
  std::int32_t number;
  Enum meaning;
};

inline constexpr Constant<ElementType> element_types[] = {
    {STRIDEFILL_OPAQUE, ElementType::opaque},
    {STRIDEFILL_BOOL, ElementType::boolean},
    {STRIDEFILL_I8, ElementType::i8},
    {STRIDEFILL_I16, ElementType::i16},
    {STRIDEFILL_I32, ElementType::i32},
    {STRIDEFILL_I64, ElementType::i64},
    {STRIDEFILL_U8, ElementType::u8},
    {STRIDEFILL_U16, ElementType::u16},
    {STRIDEFILL_U32, ElementType::u32},
    {STRIDEFILL_U64, ElementType::u64},
    {STRIDEFILL_F8_E4M3, ElementType::f8_e4m3},
    {STRIDEFILL_F8_E5M2, ElementType::f8_e5m2},
    {STRIDEFILL_F16, ElementType::f16},
    {STRIDEFILL_BF16, ElementType::bf16},
    {STRIDEFILL_F32, ElementType::f32},
    {STRIDEFILL_F64, ElementType::f64},
    {STRIDEFILL_LONG_DOUBLE, ElementType::long_double},
    {STRIDEFILL_COMPLEX_F32, ElementType::complex_f32},
    {STRIDEFILL_COMPLEX_F64, ElementType::complex_f64},
    {STRIDEFILL_COMPLEX_LONG_DOUBLE, ElementType::complex_long_double}};

inline constexpr Constant<MemoryKind> memory_kinds[] = {
    {STRIDEFILL_MEMORY_HOST, MemoryKind::host},
    {STRIDEFILL_MEMORY_DEVICE, MemoryKind::device},
    {STRIDEFILL_MEMORY_SHARED, MemoryKind::shared},
    {STRIDEFILL_MEMORY_OPENCL, MemoryKind::opencl}};

inline constexpr Constant<Strides::Unit> stride_units[] = {
    {STRIDEFILL_STRIDES_NONE, Strides::Unit::row_major},
    {STRIDEFILL_STRIDES_ELEMENTS, Strides::Unit::elements},
    {STRIDEFILL_STRIDES_BYTES, Strides::Unit::bytes}};

inline constexpr Constant<Part> parts[] = {{STRIDEFILL_PART_FULL, Part::full},
                                           {STRIDEFILL_PART_UPPER, Part::upper},
                                           {STRIDEFILL_PART_LOWER, Part::lower}};

inline constexpr Constant<Unselected> unselected_choices[] = {
    {STRIDEFILL_UNSELECTED_KEEP, Unselected::keep}, {STRIDEFILL_UNSELECTED_ZERO, Unselected::zero}};

inline constexpr Constant<Order> orders[] = {{STRIDEFILL_ORDER_ROW_MAJOR, Order::row_major},
                                             {STRIDEFILL_ORDER_COLUMN_MAJOR, Order::column_major}};

inline constexpr Constant<Op> ops[] = {
    {STRIDEFILL_OP_SUM, Op::sum}, {STRIDEFILL_OP_MIN, Op::min}, {STRIDEFILL_OP_MAX, Op::max}};

inline constexpr Constant<Side::Kind> side_kinds[] = {
    {STRIDEFILL_SIDE_SKIP, Side::Kind::skip},
    {STRIDEFILL_SIDE_CONSTANT, Side::Kind::constant},
    {STRIDEFILL_SIDE_NEAREST, Side::Kind::nearest},
    {STRIDEFILL_SIDE_MIRROR, Side::Kind::mirror},
    {STRIDEFILL_SIDE_REFLECT, Side::Kind::reflect},
    {STRIDEFILL_SIDE_PERIODIC, Side::Kind::periodic},
    {STRIDEFILL_SIDE_DIRICHLET, Side::Kind::dirichlet},
    {STRIDEFILL_SIDE_NEUMANN, Side::Kind::neumann}};

/// The enumerator for `number`, which is the `field` of the argument `name`.
template <class Enum, std::size_t Count>
Enum meaning_of(const Constant<Enum> (&table)[Count], std::int32_t number, const char* name,
                const char* field) {
  for (const Constant<Enum>& constant : table) {
    if (constant.number == number) return constant.meaning;
  }
  refuse(name, "has unknown " + std::string(field) + " " + std::to_string(number));
}

/// The C constant for an enumerator.
template <class Enum, std::size_t Count>
std::int32_t number_of(const Constant<Enum> (&table)[Count], Enum meaning) {
  for (const Constant<Enum>& constant : table) {
    if (constant.meaning == meaning) return constant.number;
  }
  throw std::logic_error("the C interface has no constant for this kind");
}

}  // namespace stridefill::c
