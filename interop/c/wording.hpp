#pragma once

#include <string>

#include <stridefill/detail/message.hpp>

namespace stridefill::c {

/// A `detail::Wording` that names the fields and functions of the C interface.
std::string c_words(const detail::MessagePart& part, const std::string& operation);

}  // namespace stridefill::c
