#include <cstdint>
#include <cstring>

#include <stridefill.h>
#include <stridefill/error.hpp>
#ifdef STRIDEFILL_HAS_DLPACK
#include <stridefill/dlpack.hpp>
#endif

#include "arguments.hpp"
#include "status.hpp"

namespace sf = stridefill;

namespace {

#ifdef STRIDEFILL_HAS_DLPACK

/// `DLManagedTensorVersioned` as DLPack 1 fixes it. The header that the library is built with may
/// be older than the caller's, and lack it.
struct VersionedTensor {
  struct Version {
    std::uint32_t major;
    std::uint32_t minor;
  };

  Version version;
  void* manager_ctx;
  void (*deleter)(VersionedTensor*);
  std::uint64_t flags;
  DLTensor dl_tensor;
};

VersionedTensor::Version version_at(const void* tensor) {
  VersionedTensor::Version version{};
  std::memcpy(&version, tensor, sizeof(version));
  return version;
}

sf::View<void> view_of_plain(const void* tensor) {
  try {
    return sf::view(*static_cast<const DLTensor*>(tensor));
  } catch (const sf::Error&) {
    // A versioned tensor has a pointer where a plain one has its device type, so it ends up here.
    if (version_at(tensor).major != 1) throw;
    sf::c::refuse("tensor",
                  "is no DLTensor, and begins as a DLManagedTensorVersioned does; pass that to "
                  "stridefill_array_from_dlpack_versioned");
  }
}

sf::View<void> view_of_versioned(const void* tensor) {
  VersionedTensor managed{};
  managed.version = version_at(tensor);
  if (managed.version.major == 1) std::memcpy(&managed, tensor, sizeof(managed));
  return sf::detail::view_of_versioned_dlpack(managed);
}

#else

sf::View<void> view_of_plain(const void* /*tensor*/) {
  throw sf::Error(
      "stridefill::array_from_dlpack: the library was built without DLPack; install "
      "dlpack/dlpack.h (Debian: libdlpack-dev) and build it again",
      sf::ErrorCode::unavailable);
}

sf::View<void> view_of_versioned(const void* tensor) { return view_of_plain(tensor); }

#endif

}  // namespace

stridefill_status stridefill_array_from_dlpack(const void* tensor, stridefill_array* array) {
  return sf::c::guarded("array_from_dlpack", [&] {
    if (tensor == nullptr) sf::c::refuse("tensor", "is null");
    sf::c::write_array(view_of_plain(tensor).descriptor(), array);
  });
}

stridefill_status stridefill_array_from_dlpack_versioned(const void* tensor,
                                                         stridefill_array* array) {
  return sf::c::guarded("array_from_dlpack_versioned", [&] {
    if (tensor == nullptr) sf::c::refuse("tensor", "is null");
    sf::c::write_array(view_of_versioned(tensor).descriptor(), array);
  });
}
