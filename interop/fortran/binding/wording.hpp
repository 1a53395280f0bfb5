/// \file
/// The parts of an error's message, as a Fortran programmer says them.
#pragma once

#include <string>

#include <stridefill/detail/message.hpp>

namespace stridefill::fortran {

/// A `Wording` with dimensions for axes, numbers counted from 1, Fortran's names of types, and
/// advice that names the module's arguments.
std::string fortran_words(const detail::MessagePart& part, const std::string& operation);

}  // namespace stridefill::fortran
