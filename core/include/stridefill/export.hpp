/// \file
/// The visibility of names in a shared library.
#pragma once

/// Marks what the shared library exports. Everything else is hidden.
#define STRIDEFILL_EXPORT __attribute__((visibility("default")))
