#pragma once

#include "core/launch/backend.hpp"

namespace stridefill::detail {

/// The staging that the raw queues on the GPU of this number share. When it makes the first, it
/// gives `call_at_the_end` a function that frees them all, to be called before the runtime stops.
Backend::Staging& shared_staging(int device, void (*call_at_the_end)(void (*free_all)()));

}  // namespace stridefill::detail
