#include <stridefill.h>
#include <stridefill/error.hpp>
#ifdef STRIDEFILL_HAS_DLPACK
#include <stridefill/dlpack.hpp>
#endif

#include "arguments.hpp"
#include "status.hpp"

namespace sf = stridefill;

stridefill_status stridefill_array_from_dlpack([[maybe_unused]] const void* tensor,
                                               [[maybe_unused]] stridefill_array* array) {
  return sf::c::guarded("array_from_dlpack", [&] {
#ifdef STRIDEFILL_HAS_DLPACK
    const DLTensor& given = sf::c::required("tensor", static_cast<const DLTensor*>(tensor));
    sf::c::write_array(sf::view(given).descriptor(), array);
#else
    throw sf::Error(
        "stridefill::array_from_dlpack: the library was built without DLPack; install "
        "dlpack/dlpack.h (Debian: libdlpack-dev) and build it again",
        sf::ErrorCode::unavailable);
#endif
  });
}
