/// \file
/// An error's message as its parts, which C++, C and Fortran each put into their own words.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <stridefill/error.hpp>
#include <stridefill/export.hpp>

namespace stridefill::detail {

/// What a part of a message stands for. `cpp_words` in `core/interface/message.cpp` shows each.
enum class Term {
  text,  ///< The part's `text`, in every language.

  // Facts.
  ordinal,       ///< The axis, channel, entry or field that has the `number`, counted from 0.
  element_type,  ///< The `ElementType` that has the `number`.

  // Words.
  axis,
  an_axis,
  axes,
  a_slice,
  floating,
  mask_types,
  an_opaque_type,
  a_per_channel_value,

  // Advice.
  pass_along,     ///< For the operand named `text`. `number` has a bit for each axis, if known.
  pass_saturate,  ///< `text` goes on to say what that would give.
  pass_channels,
  pass_skipping,
  pass_converted,
  negate_all,
  all_outward,
  use_pack,
  use_unpack,
  use_a_buffer,
  permute,
  along_afterwards,
  channels_afterwards,
  while_kokkos_runs,
  choose_another_device,
  offer_host_fallback
};

struct MessagePart {
  Term term;
  std::int64_t number = 0;
  std::string text = {};

  bool operator==(const MessagePart& other) const noexcept {
    return term == other.term && number == other.number && text == other.text;
  }
};

using Message = std::vector<MessagePart>;

struct ErrorFacts {
  std::string operation;
  Message reason;
};

/// How one language says a part of an operation's message.
using Wording = std::string (*)(const MessagePart& part, const std::string& operation);

/// The wording of `Error::what()`.
STRIDEFILL_EXPORT std::string cpp_words(const MessagePart& part, const std::string& operation);

/// The error's message in a language's words. One that was made from a string is that string.
STRIDEFILL_EXPORT std::string worded(const Error& error, Wording wording);

/// The axes of a `Term::pass_along`, as "0, 2" if they count from 0.
STRIDEFILL_EXPORT std::string listed_axes(const MessagePart& part, int first);

}  // namespace stridefill::detail
