/// \file
/// The library's messages say how to mend a call in C++. This says the same for C.
#pragma once

#include <string>

namespace stridefill::c {

/// `message` with its advice in terms of the C interface's fields and functions.
std::string in_words_of_c(std::string message);

}  // namespace stridefill::c
