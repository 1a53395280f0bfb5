/// \file
/// Declares nothing for users, and is kept for programs that include it. See `sparse.hpp`.
#pragma once

#include <stridefill/detail/sparse_kernels.hpp>
