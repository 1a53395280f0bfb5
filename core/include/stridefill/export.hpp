/// \file
/// How the library's names reach a program.
#pragma once

/// Marks what the shared library exports. Everything else is hidden.
#define STRIDEFILL_EXPORT __attribute__((visibility("default")))

namespace stridefill {

// Every free function is declared in here, and called as a member of `stridefill`.
// Argument-dependent lookup then finds none, so none can take the place of a program's own
// `copy(queue, from, to)`.
namespace without_adl {}
using namespace without_adl;  // NOLINT(google-build-using-namespace)

}  // namespace stridefill
