#include <stridefill/version.hpp>

#include "configured.hpp"

const char* stridefill::without_adl::version() noexcept { return detail::configured::version; }
