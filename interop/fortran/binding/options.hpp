/// \file
/// Reads the integers and logicals that qualify a call. Numbers may have any kind.
/// Whatever is wrong throws `BadArgument`, which calls the argument `name`.
#pragma once

#include <cstdint>

#include <stridefill/index_list.hpp>

#include "operands.hpp"

namespace stridefill::fortran {

/// Element `i` of a scalar or a list of integers or logicals, which `length_on_host` has checked.
STRIDEFILL_EXPORT std::int64_t integer_at(const Operand& list, std::int64_t i = 0) noexcept;

/// Writes an integer of `size` bytes. Returns false, and writes nothing, if that cannot hold it.
bool store_integer(unsigned char* address, std::size_t size, std::int64_t number) noexcept;

/// An integer scalar.
STRIDEFILL_EXPORT std::int64_t to_integer(const char* name, const Argument& scalar,
                                          std::int64_t if_absent = 0);
/// Assigns to an integer scalar, unless it is absent. Throws if its kind cannot hold the number.
STRIDEFILL_EXPORT void set_integer(const char* name, const Argument& scalar, std::int64_t number);
/// A logical scalar; false if it is absent.
STRIDEFILL_EXPORT bool to_flag(const char* name, const Argument& scalar);
/// One of the module's constants from 0 to `last`, which `choices` names.
int to_choice(const char* name, const Argument& scalar, int if_absent, int last,
              const char* choices);

/// A list of at most 8 integers. A scalar stands for `repeats` of itself.
STRIDEFILL_EXPORT IndexList to_integers(const char* name, const Argument& list, int repeats = 1);
/// Throws unless the two lists are equally long.
void check_same_length(const char* name, const IndexList& list, const char* other_name,
                       const IndexList& other);

/// The axis of `a` that a dimension stands for.
int to_axis(const char* name, std::int64_t dimension, const Descriptor& a);
/// Marks the dimension `channel_dim` of `a` as its channels, unless that is absent.
STRIDEFILL_EXPORT void take_channel_dim(const Argument& channel_dim, Descriptor& a);

}  // namespace stridefill::fortran
