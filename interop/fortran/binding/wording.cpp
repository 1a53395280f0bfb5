#include "wording.hpp"

#include <cstring>

namespace stridefill::fortran {
namespace {

constexpr std::size_t nowhere = std::string::npos;

struct Replacement {
  const char* from;
  const char* to;
};

/// Made in this order, after the numbers have been changed.
constexpr Replacement replacements[] = {
    {"pass channels(destination)", "pass channel_dim"},
    {"call negating() with no list", "negating=.true."},
    {"counted from 0", "counted from 1"},
    {"use pack", "use sf_pack"},
    {"use unpack", "use sf_unpack"},
    {"pass a slice", "pass a section"},
    {"or a Buffer made on this queue", "or move the data with sf_upload or sf_download"},
    {"a mask holds bool or integers", "a mask is logical or integer"},
    {"an opaque type", "a type"},
    {"only floating and", "only real and"},
    {"; axes 0 and 1 were given", ""},
    {"; axes 0 and 2 were given", ""},
    {"; axes 1 and 2 were given", ""},
    {" axes", " dimensions"},
    {" an axis", " a dimension"},
    {" axis", " dimension"},
    {" complex f32", " complex(4)"},
    {" complex f64", " complex(8)"},
    {" f32", " real(4)"},
    {" f64", " real(8)"},
    {" i8", " integer(1)"},
    {" i16", " integer(2)"},
    {" i32", " integer(4)"},
    {" i64", " integer(8)"},
    {" u8", " logical(1)"},
    {" u16", " logical(2)"},
    {" u32", " logical(4)"},
    {" u64", " logical(8)"}};

void replace_all(std::string& text, const Replacement& replacement) {
  std::size_t at = text.find(replacement.from);
  while (at != nowhere) {
    text.replace(at, std::strlen(replacement.from), replacement.to);
    at = text.find(replacement.from, at + std::strlen(replacement.to));
  }
}

/// Adds 1 to each number that follows `prefix`.
void count_from_one(std::string& text, const char* prefix) {
  for (std::size_t at = text.find(prefix); at != nowhere; at = text.find(prefix, at + 1)) {
    const std::size_t first = at + std::strlen(prefix);
    const std::string digits =
        text.substr(first, text.find_first_not_of("0123456789", first) - first);
    if (digits.empty()) continue;
    text.replace(first, digits.size(), std::to_string(std::stoull(digits) + 1));
  }
}

/// Turns "along(mask, {0, 2})", at the message's end, into "along=[1, 3]".
void reword_along(std::string& text) {
  const std::size_t start = text.find("along(");
  if (start == nowhere) return;
  const std::string call = text.substr(start);
  const bool has_two_lists = text.find("stridefill::masked_copy") == 0;
  text.erase(start);
  text += has_two_lists && call.find("along(source") == 0 ? "src_along" : "along";
  const std::size_t open = call.find('{');
  if (open == nowhere) return;
  std::string list = "[" + call.substr(open + 1, call.find('}') - open - 1) + "]";
  count_from_one(list, "[");
  count_from_one(list, ", ");
  text += "=" + list;
}

/// Fortran has no `saturate`, and no cast.
void reword_saturate(std::string& text) {
  const std::size_t start = text.find("to round and saturate it");
  if (start == nowhere) return;
  text.erase(start);
  text += "round it first, as with nint, and keep it within huge(a)";
}

}  // namespace

std::string in_fortran_words(std::string message) {
  reword_along(message);
  reword_saturate(message);
  for (const char* prefix :
       {" axis ", " channel ", " entry ", " field ", "communicator's dimension "}) {
    count_from_one(message, prefix);
  }
  for (const Replacement& replacement : replacements) replace_all(message, replacement);
  return message;
}

}  // namespace stridefill::fortran
