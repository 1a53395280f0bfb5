#include "arguments.hpp"

#include <algorithm>
#include <iterator>
#include <string>

#include "constants.hpp"
#include "status.hpp"
#include "structs.hpp"

namespace stridefill::c {
namespace {

static_assert(STRIDEFILL_MAX_RANK == max_rank);

Element to_element(const char* name, std::int32_t constant, std::size_t opaque_size) {
  const ElementType type = meaning_of(element_types, constant, name, "type");
  if (type != ElementType::opaque) return element_of(type);
  if (opaque_size == 0 || opaque_size > max_element_size) {
    refuse(name, "has element_size " + std::to_string(opaque_size) +
                     "; an opaque element has 1 to " + std::to_string(max_element_size) + " bytes");
  }
  return {type, opaque_size};
}

Strides to_strides(const char* name, const stridefill_array& array) {
  Strides strides;
  strides.unit = meaning_of(stride_units, array.stride_unit, name, "stride_unit");
  if (strides.unit != Strides::Unit::row_major) {
    strides.values = IndexList(std::data(array.strides), static_cast<std::size_t>(array.rank));
  } else if (std::any_of(std::begin(array.strides), std::begin(array.strides) + array.rank,
                         [](std::int64_t stride) { return stride != 0; })) {
    refuse(name,
           "has strides but no stride_unit; set it to STRIDEFILL_STRIDES_ELEMENTS or "
           "STRIDEFILL_STRIDES_BYTES");
  }
  return strides;
}

Memory to_memory(const char* name, const stridefill_array& array) {
  Memory memory{meaning_of(memory_kinds, array.memory, name, "memory"), array.data,
                array.byte_offset};
  if (array.has_device == 0) return memory;
  if (array.device < 0) {
    refuse(name, "has device " + std::to_string(array.device) + "; GPUs count from 0");
  }
  memory.device = array.device;
  return memory;
}

void set_memory(const Memory& memory, stridefill_array& array) {
  array.data = memory.handle;
  array.byte_offset = memory.byte_offset;
  array.memory = number_of(memory_kinds, memory.kind);
  array.has_device = memory.device >= 0 ? 1 : 0;
  array.device = std::max(memory.device, 0);
}

}  // namespace

View<void> to_view(const char* name, const stridefill_array* array) {
  const stridefill_array& given = read_struct(name, array);
  if (given.rank < 0 || given.rank > max_rank) {
    refuse(name,
           "has rank " + std::to_string(given.rank) + ", outside 0 to " + std::to_string(max_rank));
  }
  const auto rank = static_cast<std::size_t>(given.rank);
  const Memory memory = to_memory(name, given);
  try {
    View<void> result = untyped_view(memory, to_element(name, given.type, given.element_size),
                                     {std::data(given.extents), rank}, to_strides(name, given));
    if (given.has_channels != 0) result = channels(result, given.channel_axis);
    if (given.has_along != 0) result = along(result, {std::data(given.along), rank});
    if (given.counting_from != 0) result = counting_from(result, given.counting_from);
    Descriptor descriptor = result.descriptor();
    descriptor.inverted = given.inverted != 0;
    descriptor.negated = given.negated != 0;
    descriptor.skipping = given.skipping != 0;
    descriptor.exclusive = given.exclusive != 0;
    descriptor.converted = given.converted != 0;
    descriptor.accumulating = given.accumulating != 0;
    descriptor.op = meaning_of(ops, given.op, name, "op");
    if (given.op != 0 && given.accumulating == 0)
      refuse(name, "has an op; set its accumulating to 1 as well");
    descriptor.read_only = given.read_only != 0;
    return View<void>(descriptor);
  } catch (const Error& error) {
    refuse(name, std::string("is refused by ") + error.what());
  }
}

Value to_value(const char* name, const stridefill_value* value) {
  const stridefill_value& given = read_struct(name, value);
  const Element element = to_element(name, given.type, given.element_size);
  if (given.data == nullptr) refuse(name, "has null data");
  if (given.channels > max_element_size) {
    refuse(name, "has " + std::to_string(given.channels) + " channels, more than " +
                     std::to_string(max_element_size));
  }
  Value result = given.channels == 0 ? Value(element, given.data) : Value::no_channels();
  for (std::size_t i = 0; i < given.channels; ++i) {
    result.add_channel(Value(element, static_cast<const char*>(given.data) + i * element.size));
  }
  return given.saturate != 0 ? result.saturated() : result;
}

Identity to_identity(const stridefill_identity* identity) {
  Identity result;
  if (identity == nullptr) return result;
  const stridefill_identity& given = read_struct("identity", identity);
  if (given.diagonal != nullptr) result.diagonal(to_value("diagonal", given.diagonal));
  if (given.off_diagonal != nullptr) {
    result.off_diagonal(to_value("off_diagonal", given.off_diagonal));
  }
  if (given.has_axes != 0) result.axes(given.row_axis, given.column_axis);
  return result.offset(given.offset).part(meaning_of(parts, given.part, "identity", "part"));
}

Unselected to_unselected(std::int32_t unselected) {
  return meaning_of(unselected_choices, unselected, "unselected", "value");
}

Order to_order(std::int32_t order) { return meaning_of(orders, order, "order", "value"); }

Op to_op(std::int32_t op) { return meaning_of(ops, op, "op", "value"); }

IndexList to_widths(const std::int64_t* widths, std::size_t count) {
  if (count > max_rank) {
    refuse("count", "is " + std::to_string(count) + ", more than the largest rank, " +
                        std::to_string(max_rank));
  }
  if (count != 0) required("low", widths);
  return {widths, count};
}

void write_memory(const Memory& memory, stridefill_array* array) {
  read_struct("array", array);
  set_memory(memory, *array);
}

void write_array(const Descriptor& descriptor, stridefill_array* array) {
  stridefill_array result{};
  result.struct_size = read_struct("array", array).struct_size;
  set_memory(descriptor.memory, result);
  result.element_size = descriptor.element.size;
  result.type = number_of(element_types, descriptor.element.type);
  result.rank = descriptor.rank;
  result.stride_unit = STRIDEFILL_STRIDES_BYTES;
  std::copy_n(std::begin(descriptor.extents), descriptor.rank, std::begin(result.extents));
  std::copy_n(std::begin(descriptor.byte_strides), descriptor.rank, std::begin(result.strides));
  std::copy_n(std::begin(descriptor.along), descriptor.rank, std::begin(result.along));
  result.has_channels = descriptor.channel_axis >= 0 ? 1 : 0;
  result.channel_axis = std::max(descriptor.channel_axis, 0);
  result.inverted = descriptor.inverted ? 1 : 0;
  result.has_along = descriptor.has_along ? 1 : 0;
  result.negated = descriptor.negated ? 1 : 0;
  result.skipping = descriptor.skipping ? 1 : 0;
  result.exclusive = descriptor.exclusive ? 1 : 0;
  result.converted = descriptor.converted ? 1 : 0;
  result.accumulating = descriptor.accumulating ? 1 : 0;
  result.op = number_of(ops, descriptor.op);
  result.read_only = descriptor.read_only ? 1 : 0;
  result.counting_from = descriptor.first_index;
  *array = result;
}

}  // namespace stridefill::c
