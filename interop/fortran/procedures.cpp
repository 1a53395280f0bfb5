// The procedures of the Fortran module, on top of the C interface. An absent optional argument
// arrives as a null pointer.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>

#include <stridefill.h>

#include "descriptors.hpp"

extern "C" void stridefill_fortran_stop(const char* text, std::size_t length);

namespace stridefill::fortran {
namespace {

/// The module's `sf_queue`, by reference.
using QueueArgument = stridefill_queue* const*;

void report(stridefill_status status, const char* message, int* stat,
            const CFI_cdesc_t* errmsg) noexcept {
  if (stat != nullptr) *stat = status;
  if (status == STRIDEFILL_SUCCESS) return;
  const std::size_t length = std::strlen(message);
  if (stat == nullptr) stridefill_fortran_stop(message, length);
  if (errmsg == nullptr) return;
  std::memset(errmsg->base_addr, ' ', errmsg->elem_len);
  std::copy_n(message, std::min(length, errmsg->elem_len), static_cast<char*>(errmsg->base_addr));
}

/// Runs `body`, which returns a status of the C interface or throws, and reports its outcome.
template <class Body>
void run(const char* operation, int* stat, const CFI_cdesc_t* errmsg, const Body& body) noexcept {
  try {
    const stridefill_status status = body();
    report(status, status == STRIDEFILL_SUCCESS ? "" : stridefill_last_error(), stat, errmsg);
  } catch (const std::invalid_argument& error) {
    std::array<char, 256> message{};
    static_cast<void>(std::snprintf(message.data(), message.size(), "stridefill::%s: %s", operation,
                                    error.what()));
    report(STRIDEFILL_ERROR_INVALID_ARGUMENT, message.data(), stat, errmsg);
  } catch (const std::bad_alloc&) {
    report(STRIDEFILL_ERROR_OUT_OF_MEMORY, "stridefill: out of host memory", stat, errmsg);
  }
}

stridefill_queue* host_queue() {
  using Owner = std::unique_ptr<stridefill_queue, void (*)(stridefill_queue*)>;
  static const Owner queue = [] {
    stridefill_queue* handle = nullptr;
    if (stridefill_queue_create("host", &handle) != STRIDEFILL_SUCCESS) throw std::bad_alloc();
    return Owner(handle, stridefill_queue_destroy);
  }();
  return queue.get();
}

/// Runs an operation on `a`. On host memory it then waits, since the compiler may have passed
/// temporaries that end with the call.
template <class Body>
void write(const char* operation, const CFI_cdesc_t* a, QueueArgument queue, int* stat,
           const CFI_cdesc_t* errmsg, const Body& body) noexcept {
  run(operation, stat, errmsg, [&] {
    const Operand destination = to_operand("a", *a);
    if (queue == nullptr) return body(host_queue(), destination);
    const stridefill_status status = body(*queue, destination);
    const bool waits =
        status == STRIDEFILL_SUCCESS && destination.array.memory == STRIDEFILL_MEMORY_HOST;
    return waits ? stridefill_queue_fence(*queue) : status;
  });
}

stridefill_array to_mask(const CFI_cdesc_t& mask, const CFI_cdesc_t* inverted,
                         const CFI_cdesc_t* along, const Operand& destination) {
  stridefill_array array = to_operand("mask", mask).array;
  array.inverted = to_flag("inverted", inverted) ? 1 : 0;
  if (along == nullptr) return array;
  const Integers dimensions = to_integers("along", *along);
  if (dimensions.count != static_cast<std::size_t>(array.rank)) {
    throw std::invalid_argument("along has " + std::to_string(dimensions.count) +
                                " entries, and mask has rank " + std::to_string(array.rank));
  }
  array.has_along = 1;
  for (std::size_t i = 0; i < dimensions.count; ++i) {
    const std::int64_t dimension = dimensions.values[i];
    if (dimension < 1 || dimension > destination.array.rank) {
      throw std::invalid_argument("along names dimension " + std::to_string(dimension) +
                                  ", and a has rank " + std::to_string(destination.array.rank));
    }
    array.along[i] = static_cast<std::int32_t>(dimension - 1);
  }
  return array;
}

void check_same_count(const char* name, const Integers& list, const char* other_name,
                      const Integers& other) {
  if (list.count == other.count) return;
  throw std::invalid_argument(std::string(name) + " has " + std::to_string(list.count) +
                              " entries, and " + other_name + " " + std::to_string(other.count));
}

std::int64_t product(std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  if (__builtin_mul_overflow(a, b, &result)) {
    throw std::invalid_argument("the array's size or offset overflows 64 bits");
  }
  return result;
}

PackedOperand foreign_array(const char* operation, std::int32_t memory, void* data,
                            const CFI_cdesc_t* mold, const CFI_cdesc_t* shape,
                            const CFI_cdesc_t* strides, const CFI_cdesc_t* offset, int* stat,
                            const CFI_cdesc_t* errmsg) noexcept {
  PackedOperand result{};
  run(operation, stat, errmsg, [&] {
    const Integers extents = to_integers("shape", *shape);
    Integers steps{{1}, extents.count};
    if (strides != nullptr) {
      steps = to_integers("strides", *strides);
      check_same_count("strides", steps, "shape", extents);
    } else {
      for (std::size_t i = 1; i < extents.count; ++i) {
        steps.values[i] = product(steps.values[i - 1], extents.values[i - 1]);
      }
    }
    Operand operand = operand_like("mold", *mold);
    stridefill_array& array = operand.array;
    array.data = data;
    array.memory = memory;
    array.byte_offset =
        product(to_integer("offset", offset), static_cast<std::int64_t>(mold->elem_len));
    array.rank = static_cast<std::int32_t>(extents.count);
    array.stride_unit = STRIDEFILL_STRIDES_ELEMENTS;
    std::copy_n(extents.values.begin(), extents.count, std::begin(array.extents));
    std::copy_n(steps.values.begin(), extents.count, std::begin(array.strides));
    result = pack(operand);
    return STRIDEFILL_SUCCESS;
  });
  return result;
}

}  // namespace

extern "C" {

STRIDEFILL_API void stridefill_fortran_fill(const CFI_cdesc_t* a, const CFI_cdesc_t* value,
                                            QueueArgument queue, int* stat,
                                            const CFI_cdesc_t* errmsg) {
  write("fill", a, queue, stat, errmsg, [&](stridefill_queue* q, const Operand& dst) {
    const stridefill_value scalar = to_value("value", *value, dst);
    return stridefill_fill(q, &dst.array, &scalar);
  });
}

STRIDEFILL_API void stridefill_fortran_masked_fill(const CFI_cdesc_t* a, const CFI_cdesc_t* mask,
                                                   const CFI_cdesc_t* value,
                                                   const CFI_cdesc_t* inverted,
                                                   const CFI_cdesc_t* along, QueueArgument queue,
                                                   int* stat, const CFI_cdesc_t* errmsg) {
  write("masked_fill", a, queue, stat, errmsg, [&](stridefill_queue* q, const Operand& dst) {
    const stridefill_array selector = to_mask(*mask, inverted, along, dst);
    const stridefill_value scalar = to_value("value", *value, dst);
    return stridefill_masked_fill(q, &dst.array, &selector, &scalar);
  });
}

STRIDEFILL_API void stridefill_fortran_masked_copy(const CFI_cdesc_t* a, const CFI_cdesc_t* mask,
                                                   const CFI_cdesc_t* src, const int* unselected,
                                                   const CFI_cdesc_t* inverted,
                                                   const CFI_cdesc_t* along, QueueArgument queue,
                                                   int* stat, const CFI_cdesc_t* errmsg) {
  write("masked_copy", a, queue, stat, errmsg, [&](stridefill_queue* q, const Operand& dst) {
    const stridefill_array selector = to_mask(*mask, inverted, along, dst);
    const Operand source = to_operand("src", *src);
    check_assignable("src", source, dst);
    return stridefill_masked_copy(q, &dst.array, &selector, &source.array,
                                  unselected == nullptr ? 0 : *unselected);
  });
}

STRIDEFILL_API void stridefill_fortran_set_identity(const CFI_cdesc_t* a,
                                                    const CFI_cdesc_t* diagonal,
                                                    const CFI_cdesc_t* off_diagonal,
                                                    const CFI_cdesc_t* offset, const int* part,
                                                    QueueArgument queue, int* stat,
                                                    const CFI_cdesc_t* errmsg) {
  write("set_identity", a, queue, stat, errmsg, [&](stridefill_queue* q, const Operand& dst) {
    stridefill_identity identity{};
    identity.struct_size = sizeof(identity);
    stridefill_value on{};
    stridefill_value off{};
    if (diagonal != nullptr) {
      on = to_value("diagonal", *diagonal, dst);
      identity.diagonal = &on;
    }
    if (off_diagonal != nullptr) {
      off = to_value("off_diagonal", *off_diagonal, dst);
      identity.off_diagonal = &off;
    }
    identity.offset = to_integer("offset", offset);
    identity.part = part == nullptr ? 0 : *part;
    identity.has_axes = 1;
    identity.column_axis = 1;
    return stridefill_set_identity(q, &dst.array, &identity);
  });
}

STRIDEFILL_API void stridefill_fortran_fill_halo(const CFI_cdesc_t* a, const CFI_cdesc_t* widths,
                                                 const CFI_cdesc_t* value, const CFI_cdesc_t* high,
                                                 QueueArgument queue, int* stat,
                                                 const CFI_cdesc_t* errmsg) {
  write("fill_halo", a, queue, stat, errmsg, [&](stridefill_queue* q, const Operand& dst) {
    const Integers first = to_integers("widths", *widths, dst.array.rank);
    const Integers last = high == nullptr ? first : to_integers("high", *high, dst.array.rank);
    check_same_count("high", last, "widths", first);
    const stridefill_value scalar = to_value("value", *value, dst);
    return stridefill_fill_halo(q, &dst.array, first.count, first.values.data(), last.values.data(),
                                &scalar);
  });
}

STRIDEFILL_API PackedOperand stridefill_fortran_device_array(void* pointer, const CFI_cdesc_t* mold,
                                                             const CFI_cdesc_t* shape,
                                                             const CFI_cdesc_t* strides,
                                                             const CFI_cdesc_t* offset, int* stat,
                                                             const CFI_cdesc_t* errmsg) {
  return foreign_array("device_array", STRIDEFILL_MEMORY_DEVICE, pointer, mold, shape, strides,
                       offset, stat, errmsg);
}

STRIDEFILL_API PackedOperand stridefill_fortran_opencl_array(void* buffer, const CFI_cdesc_t* mold,
                                                             const CFI_cdesc_t* shape,
                                                             const CFI_cdesc_t* strides,
                                                             const CFI_cdesc_t* offset, int* stat,
                                                             const CFI_cdesc_t* errmsg) {
  return foreign_array("opencl_array", STRIDEFILL_MEMORY_OPENCL, buffer, mold, shape, strides,
                       offset, stat, errmsg);
}

STRIDEFILL_API void stridefill_fortran_initialize(int* stat, const CFI_cdesc_t* errmsg) {
  run("initialize", stat, errmsg, stridefill_initialize);
}

STRIDEFILL_API void stridefill_fortran_finalize(int* stat, const CFI_cdesc_t* errmsg) {
  run("finalize", stat, errmsg, stridefill_finalize);
}

STRIDEFILL_API void stridefill_fortran_queue_create(stridefill_queue** queue,
                                                    const CFI_cdesc_t* backend, int* stat,
                                                    const CFI_cdesc_t* errmsg) {
  run("queue_create", stat, errmsg, [&] {
    if (backend == nullptr) return stridefill_queue_create(nullptr, queue);
    std::string name(static_cast<const char*>(backend->base_addr), backend->elem_len);
    name.erase(name.find_last_not_of(' ') + 1);
    return stridefill_queue_create(name.c_str(), queue);
  });
}

STRIDEFILL_API void stridefill_fortran_queue_from_stream(stridefill_queue** queue, void* stream,
                                                         int* stat, const CFI_cdesc_t* errmsg) {
  run("queue_from_stream", stat, errmsg,
      [&] { return stridefill_queue_from_stream(stream, queue); });
}

STRIDEFILL_API void stridefill_fortran_queue_from_opencl(stridefill_queue** queue,
                                                         void* command_queue, int* stat,
                                                         const CFI_cdesc_t* errmsg) {
  run("queue_from_opencl", stat, errmsg,
      [&] { return stridefill_queue_from_opencl(command_queue, queue); });
}

STRIDEFILL_API void stridefill_fortran_queue_fence(QueueArgument queue, int* stat,
                                                   const CFI_cdesc_t* errmsg) {
  run("queue_fence", stat, errmsg, [&] { return stridefill_queue_fence(*queue); });
}

STRIDEFILL_API void stridefill_fortran_queue_destroy(stridefill_queue** queue) {
  stridefill_queue_destroy(*queue);
  *queue = nullptr;
}

}  // extern "C"
}  // namespace stridefill::fortran
