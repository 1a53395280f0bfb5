#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <cstddef>
#include <memory>
#include <system_error>

namespace stridefill::test {

/// Maps pages that can be read and written over those at `address`: fresh ones, or the start of
/// `file`.
inline void map_over(unsigned char* address, std::size_t bytes, int file = -1) {
  const int kind = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED | MAP_POPULATE;
  if (mmap(address, bytes, PROT_READ | PROT_WRITE, kind | MAP_FIXED, file, 0) == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "mmap");
  }
}

/// Addresses that fault when touched, until something is mapped over them.
inline std::shared_ptr<unsigned char> reserve_addresses(std::size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  return {static_cast<unsigned char*>(start), [bytes](unsigned char* at) { munmap(at, bytes); }};
}

}  // namespace stridefill::test
