#include "advice.hpp"

#include <string_view>

namespace stridefill::c {
namespace {

struct Phrase {
  std::string_view cpp;
  std::string_view c;
};

constexpr Phrase phrases[] = {
    {"pass saturate(value)", "set the value's saturate to 1"},
    {"a per_channel value", "a value with channels"},
    {"pass channels(destination)", "set the destination's has_channels to 1 and its channel_axis"},
    {"call negating() with no list", "set the side's negating to 1 and list no channels"},
    {"permute it", "reorder its extents and strides"},
    {"first, and along on its result", "first, and set has_along afterwards"},
    {"first, and channels on its result", "first, and set has_channels afterwards"},
    {"a Buffer made on", "a stridefill_buffer made on"},
    {"while a stridefill::ScopeGuard lives, or between Kokkos::initialize and Kokkos::finalize",
     "between stridefill_initialize and stridefill_finalize"},
    {"choose another of opencl_devices()", "choose another device"},
    {" QueueOptions::host_fallback would run the call on the host.", ""}};

/// "pass along(mask, {0, 2})" becomes "set the mask's has_along to 1 and its along to {0, 2}".
void reword_along(std::string& message) {
  constexpr std::string_view call = "pass along(";
  const std::size_t begin = message.find(call);
  if (begin == std::string::npos) return;
  const std::size_t name = begin + call.size();
  const std::size_t comma = message.find(", ", name);
  const std::size_t end = message.find(')', name);
  if (end == std::string::npos || comma > end) return;
  std::string axes = message.substr(comma + 2, end - comma - 2);
  if (axes == "axes") axes = "those axes";
  message.replace(begin, end + 1 - begin,
                  "set the " + message.substr(name, comma - name) +
                      "'s has_along to 1 and its along to " + axes);
}

}  // namespace

std::string in_words_of_c(std::string message) {
  reword_along(message);
  for (const Phrase& phrase : phrases) {
    for (std::size_t at = message.find(phrase.cpp); at != std::string::npos;
         at = message.find(phrase.cpp, at + phrase.c.size())) {
      message.replace(at, phrase.cpp.size(), phrase.c);
    }
  }
  return message;
}

}  // namespace stridefill::c
