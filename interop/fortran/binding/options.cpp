#include "options.hpp"

#include <cstring>
#include <string>

namespace stridefill::fortran {
namespace {

template <class Integer>
std::int64_t load(const unsigned char* address) noexcept {
  Integer number = 0;
  std::memcpy(&number, address, sizeof(number));
  return number;
}

/// Returns false, and stores nothing, if an `Integer` cannot hold the number.
template <class Integer>
bool store(unsigned char* address, std::int64_t number) noexcept {
  const auto narrowed = static_cast<Integer>(number);
  if (narrowed != number) return false;
  std::memcpy(address, &narrowed, sizeof(narrowed));
  return true;
}

Operand to_scalar(const char* name, const Argument& argument) {
  Operand scalar = to_operand(name, argument);
  if (scalar.array.rank != 0) {
    refuse(name, "has rank " + std::to_string(scalar.array.rank) + " and must be a scalar");
  }
  length_on_host(name, scalar);
  return scalar;
}

Operand to_integer_scalar(const char* name, const Argument& argument) {
  Operand scalar = to_scalar(name, argument);
  if (!scalar.type.is_integer()) refuse(name, "must be an integer");
  return scalar;
}

}  // namespace

std::int64_t integer_at(const Operand& list, std::int64_t i) noexcept {
  switch (list.type.element.size) {
    case 1:
      return load<std::int8_t>(list.address(i));
    case 2:
      return load<std::int16_t>(list.address(i));
    case 4:
      return load<std::int32_t>(list.address(i));
    default:
      return load<std::int64_t>(list.address(i));
  }
}

bool store_integer(unsigned char* address, std::size_t size, std::int64_t number) noexcept {
  switch (size) {
    case 1:
      return store<std::int8_t>(address, number);
    case 2:
      return store<std::int16_t>(address, number);
    case 4:
      return store<std::int32_t>(address, number);
    default:
      return store<std::int64_t>(address, number);
  }
}

std::int64_t to_integer(const char* name, const Argument& scalar, std::int64_t if_absent) {
  return scalar.is_present() ? integer_at(to_integer_scalar(name, scalar)) : if_absent;
}

void set_integer(const char* name, const Argument& scalar, std::int64_t number) {
  if (!scalar.is_present()) return;
  const Operand variable = to_integer_scalar(name, scalar);
  if (!store_integer(variable.address(), variable.type.element.size, number)) {
    refuse(name, "cannot hold " + std::to_string(number) + "; pass an integer of a larger kind");
  }
}

bool to_flag(const char* name, const Argument& scalar) {
  if (!scalar.is_present()) return false;
  const Operand flag = to_scalar(name, scalar);
  if (!flag.type.is_logical()) refuse(name, "must be logical");
  return integer_at(flag) != 0;
}

int to_choice(const char* name, const Argument& scalar, int if_absent, int last,
              const char* choices) {
  const std::int64_t choice = to_integer(name, scalar, if_absent);
  if (choice < 0 || choice > last) {
    refuse(name, "is " + std::to_string(choice) + " and must be " + choices);
  }
  return static_cast<int>(choice);
}

IndexList to_integers(const char* name, const Argument& list, int repeats) {
  const Operand operand = to_operand(name, list);
  const std::int64_t given = length_on_host(name, operand);
  const std::int64_t length = operand.array.rank == 0 ? repeats : given;
  if (!operand.type.is_integer() || length > max_rank) {
    refuse(name, "must be an integer, or a list of at most 8 integers");
  }
  std::int64_t values[max_rank] = {};
  for (std::int64_t i = 0; i < length; ++i) values[i] = integer_at(operand, i % given);
  return {values, static_cast<std::size_t>(length)};
}

void check_same_length(const char* name, const IndexList& list, const char* other_name,
                       const IndexList& other) {
  if (list.size() == other.size()) return;
  refuse(name, "has " + std::to_string(list.size()) + " entries, and " + other_name + " " +
                   std::to_string(other.size()));
}

int to_axis(const char* name, std::int64_t dimension, const Descriptor& a) {
  if (dimension < 1 || dimension > a.rank) {
    refuse(name, "names dimension " + std::to_string(dimension) + ", and a has rank " +
                     std::to_string(a.rank));
  }
  return static_cast<int>(dimension - 1);
}

void take_channel_dim(const Argument& channel_dim, Descriptor& a) {
  if (!channel_dim.is_present()) return;
  a.channel_axis = to_axis("channel_dim", to_integer("channel_dim", channel_dim), a);
}

}  // namespace stridefill::fortran
