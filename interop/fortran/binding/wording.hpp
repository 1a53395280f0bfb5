/// \file
/// The library's messages speak C++. This gives them to a Fortran programmer.
#pragma once

#include <string>

namespace stridefill::fortran {

/// The message with dimensions for axes, numbers counted from 1, Fortran's names of types, and
/// advice that names the module's arguments. For example, "to say which axes it has, pass
/// along(source, {0})" becomes "to say which dimensions it has, pass along=[1]".
std::string in_fortran_words(std::string message);

}  // namespace stridefill::fortran
