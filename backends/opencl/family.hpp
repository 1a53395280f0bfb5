/// \file
/// What the choice of backend needs of OpenCL, without its headers.
#pragma once

#include <stridefill/queue.hpp>

namespace stridefill::detail {

Queue default_opencl_queue();

}  // namespace stridefill::detail
