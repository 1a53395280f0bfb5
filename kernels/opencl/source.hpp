#pragma once

namespace stridefill::detail {

/// The text of this folder's `.cl` files, embedded at build time.
extern const char* const opencl_source;

}  // namespace stridefill::detail
