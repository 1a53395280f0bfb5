#include "heap_spy.hpp"

#include <malloc.h>

#include <cstdlib>
#include <new>

namespace {

thread_local stridefill::test::Heap counts;

}  // namespace

stridefill::test::Heap stridefill::test::heap() noexcept { return counts; }

// Not inlined, or GCC would take the `free` of a result of `new` for a mistake.
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  void* memory = std::malloc(bytes);
  ++counts.allocations;
  counts.bytes += static_cast<std::int64_t>(malloc_usable_size(memory));
  return memory;
}
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
  counts.bytes -= static_cast<std::int64_t>(malloc_usable_size(memory));
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  operator delete(memory);
}
