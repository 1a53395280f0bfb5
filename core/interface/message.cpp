#include "core/interface/message.hpp"

#include <utility>

namespace stridefill {
namespace {

std::string in_words(const detail::ErrorFacts& facts, detail::Wording wording) {
  std::string text = "stridefill::" + facts.operation + ": ";
  for (const detail::MessagePart& part : facts.reason) text += wording(part, facts.operation);
  return text;
}

}  // namespace

Error::Error(const std::string& message, ErrorCode code)
    : std::runtime_error(message), code_(code) {}

Error::Error(detail::ErrorFacts facts, ErrorCode code)
    : std::runtime_error(in_words(facts, detail::cpp_words)),
      code_(code),
      facts_(std::make_shared<const detail::ErrorFacts>(std::move(facts))) {}

std::string detail::worded(const Error& error, Wording wording) {
  return error.facts() != nullptr ? in_words(*error.facts(), wording) : error.what();
}

std::string detail::listed_axes(const MessagePart& part, int first) {
  std::string list;
  for (int axis = 0; axis < max_rank; ++axis) {
    if ((part.number >> axis & 1) != 0) list += concatenate(list.empty() ? "" : ", ", axis + first);
  }
  return list;
}

std::string detail::cpp_words(const MessagePart& part, const std::string& /*operation*/) {
  switch (part.term) {
    case Term::text:
      break;
    case Term::ordinal:
      return std::to_string(part.number);
    case Term::element_type:
      return facts_of(static_cast<ElementType>(part.number)).name;
    case Term::axis:
      return "axis";
    case Term::an_axis:
      return "an axis";
    case Term::axes:
      return "axes";
    case Term::a_slice:
      return "a slice";
    case Term::floating:
      return "floating";
    case Term::mask_types:
      return "a mask holds bool or integers";
    case Term::an_opaque_type:
      return "an opaque type";
    case Term::a_per_channel_value:
      return "a per_channel value";
    case Term::pass_along:
      return "pass along(" + part.text + ", " +
             (part.number == 0 ? "axes" : "{" + listed_axes(part, 0) + "}") + ")";
    case Term::pass_saturate:
      return "to round and saturate it, pass saturate(value)" + part.text;
    case Term::pass_channels:
      return "pass channels(destination)";
    case Term::pass_skipping:
      return "pass skipping(indices)";
    case Term::negate_all:
      return "call negating() with no list";
    case Term::all_outward:
      return "call outward() with no list";
    case Term::pass_converted:
      return "pass converted(source)";
    case Term::use_pack:
      return "use pack";
    case Term::use_unpack:
      return "use unpack";
    case Term::use_a_buffer:
      return "a Buffer made on this queue";
    case Term::permute:
      return "permute it";
    case Term::along_afterwards:
      return "along on its result";
    case Term::channels_afterwards:
      return "channels on its result";
    case Term::while_kokkos_runs:
      return "while a stridefill::ScopeGuard lives, or between Kokkos::initialize and "
             "Kokkos::finalize";
    case Term::choose_another_device:
      return "choose another of opencl_devices()";
    case Term::offer_host_fallback:
      return " QueueOptions::host_fallback would run the call on the host.";
  }
  return part.text;
}

}  // namespace stridefill
