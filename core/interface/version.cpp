#include <stridefill/version.hpp>

const char* stridefill::version() noexcept { return STRIDEFILL_VERSION; }
