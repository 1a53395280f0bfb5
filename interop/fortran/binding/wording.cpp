#include "wording.hpp"

#include <utility>

#include <stridefill/element.hpp>

namespace stridefill::fortran {
namespace {

constexpr std::pair<ElementType, const char*> type_names[] = {
    {ElementType::f32, "real(4)"},
    {ElementType::f64, "real(8)"},
    {ElementType::complex_f32, "complex(4)"},
    {ElementType::complex_f64, "complex(8)"},
    {ElementType::i8, "integer(1)"},
    {ElementType::i16, "integer(2)"},
    {ElementType::i32, "integer(4)"},
    {ElementType::i64, "integer(8)"},
    {ElementType::u8, "logical(1)"},
    {ElementType::u16, "logical(2)"},
    {ElementType::u32, "logical(4)"},
    {ElementType::u64, "logical(8)"}};

std::string along_advice(const detail::MessagePart& part, const std::string& operation) {
  if (part.text == "side's array") return "give it the rank of a with sf_reshape";
  const bool is_second_list = operation == "masked_copy" && part.text == "source";
  return (is_second_list ? "pass src_along" : "pass along") +
         (part.number == 0 ? "" : "=[" + detail::listed_axes(part, 1) + "]");
}

}  // namespace

std::string fortran_words(const detail::MessagePart& part, const std::string& operation) {
  using detail::Term;
  switch (part.term) {
    case Term::text:
      break;
    case Term::ordinal:
      return std::to_string(part.number + 1);
    case Term::element_type:
      for (const auto& [type, name] : type_names) {
        if (type == static_cast<ElementType>(part.number)) return name;
      }
      break;
    case Term::axis:
      return "dimension";
    case Term::an_axis:
      return "a dimension";
    case Term::axes:
      return "dimensions";
    case Term::a_slice:
      return "a section";
    case Term::floating:
      return "real";
    case Term::mask_types:
      return "a mask is logical or integer";
    case Term::an_opaque_type:
      return "a type";
    case Term::a_per_channel_value:
      return "a list of values";
    case Term::pass_along:
      return along_advice(part, operation);
    case Term::pass_saturate:
      return "round it first, as with nint, and keep it within huge(a)";
    case Term::pass_channels:
      return "pass channel_dim";
    case Term::pass_skipping:
      return "pass skipping=.true.";
    case Term::pass_converted:
      return "pass converted=.true.";
    case Term::negate_all:
      return "negating=.true.";
    case Term::all_outward:
      return "outward=.true.";
    case Term::use_pack:
      return "use sf_pack";
    case Term::use_unpack:
      return "use sf_unpack";
    case Term::use_a_buffer:
      return "move the data with sf_upload or sf_download";
    case Term::permute:
      return "copy it first";
    case Term::along_afterwards:
      return "along with the call";
    case Term::channels_afterwards:
      return "channel_dim with the call";
    case Term::while_kokkos_runs:
      return "between sf_initialize and sf_finalize";
    case Term::choose_another_device:
      return "choose another device";
    case Term::offer_host_fallback:
      return "";
  }
  return detail::cpp_words(part, operation);
}

}  // namespace stridefill::fortran
