/// \file
/// How the exchange words its errors.
#pragma once

#include <new>
#include <string>

#include <stridefill/error.hpp>

#include "core/interface/message.hpp"

namespace stridefill::mpi {

using detail::axis_number;
using detail::concatenate;
using detail::fail;
using detail::message_of;
using detail::ordinal;
using detail::refuse;
using detail::Term;

/// Refuses a halo. Its caller adds the operation, and which halo it is.
template <class... Parts>
[[noreturn]] void refuse_halo(const Parts&... parts) {
  refuse("HaloExchange", parts...);
}

/// An error's message without its leading "stridefill::<operation>: ".
inline detail::Message reason_of(const Error& error) {
  return error.facts() != nullptr ? error.facts()->reason : message_of(error.what());
}

/// A field's number, or another halo's place in the user's list.
struct HaloName {
  bool is_field;
  std::size_t number;
};

/// Runs `step`, and names the operation and the halo in what it throws.
template <class Step>
void naming(const char* operation, HaloName name, const Step& step) {
  try {
    step();
  } catch (const Error& error) {
    fail(error.code(), operation, name.is_field ? "field " : "halo ", ordinal(name.number), ": ",
         reason_of(error));
  }
}

/// Refuses with "<what> is <ours> here, but <theirs> on rank <rank>; <advice>" if the two differ.
template <class What, class T>
void check_same(const What& what, const T& ours, const T& theirs, int rank,
                const char* advice = "every rank must give the same halos, in the same order") {
  if (ours == theirs) return;
  refuse_halo(what, " is ", ours, " here, but ", theirs, " on rank ", rank, "; ", advice);
}

/// Runs `step`, and turns a failed allocation into an `Error`.
template <class Step>
decltype(auto) allocating(const char* operation, const Step& step) {
  try {
    return step();
  } catch (const std::bad_alloc&) {
    fail(ErrorCode::out_of_memory, operation, "out of host memory");
  }
}

}  // namespace stridefill::mpi
