/// \file
/// Declares nothing for users, and is kept for programs that include it. See `kokkos.hpp`.
#pragma once

#include <stridefill/detail/kokkos_compatibility.hpp>
