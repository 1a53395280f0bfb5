#include "wording.hpp"

namespace stridefill::c {

std::string c_words(const detail::MessagePart& part, const std::string& operation) {
  using detail::Term;
  switch (part.term) {
    case Term::text:
    case Term::ordinal:
    case Term::element_type:
    case Term::axis:
    case Term::an_axis:
    case Term::axes:
    case Term::a_slice:
    case Term::floating:
    case Term::mask_types:
    case Term::an_opaque_type:
      break;
    case Term::a_per_channel_value:
      return "a value with channels";
    case Term::pass_along:
      return "set the " + part.text + "'s has_along to 1 and its along to " +
             (part.number == 0 ? "those axes" : "{" + detail::listed_axes(part, 0) + "}");
    case Term::pass_saturate:
      return "to round and saturate it, set the value's saturate to 1" + part.text;
    case Term::pass_channels:
      return "set the destination's has_channels to 1 and its channel_axis";
    case Term::pass_skipping:
      return "set the list's skipping to 1";
    case Term::negate_all:
      return "set the side's negating to 1 and list no channels";
    case Term::all_outward:
      return "set the side's outward to 1 and list no channels";
    case Term::pass_converted:
      return "set its converted to 1";
    case Term::use_pack:
      return "use stridefill_pack";
    case Term::use_unpack:
      return "use stridefill_unpack";
    case Term::use_a_buffer:
      return "a stridefill_buffer made on this queue";
    case Term::permute:
      return "reorder its extents and strides";
    case Term::along_afterwards:
      return "set has_along afterwards";
    case Term::channels_afterwards:
      return "set has_channels afterwards";
    case Term::while_kokkos_runs:
      return "between stridefill_initialize and stridefill_finalize";
    case Term::choose_another_device:
      return "choose another device";
    case Term::offer_host_fallback:
      return "";
  }
  return detail::cpp_words(part, operation);
}

}  // namespace stridefill::c
