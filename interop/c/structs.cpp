#include "structs.hpp"

#include <string>

namespace stridefill::c {

std::size_t check_struct_size(const char* name, const void* pointer, std::size_t first,
                              std::size_t known) {
  // No struct will grow to this, so a larger `struct_size` was never set.
  constexpr std::size_t largest = 1024;
  if (pointer == nullptr) refuse(name, "is null");
  std::size_t size = 0;
  std::memcpy(&size, pointer, sizeof(size));
  if (size < first || size > largest) {
    refuse(name, "has struct_size " + std::to_string(size) + "; set it to the struct's sizeof, " +
                     std::to_string(known));
  }
  const auto* bytes = static_cast<const unsigned char*>(pointer);
  for (std::size_t i = known; i < size; ++i) {
    if (bytes[i] != 0) refuse(name, "sets a field that this version of the library does not know");
  }
  return size;
}

}  // namespace stridefill::c
