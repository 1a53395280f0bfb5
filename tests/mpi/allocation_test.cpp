// A warm run allocates nothing.

#include <cstdlib>
#include <new>

#include "ranks.hpp"

namespace {

thread_local std::size_t allocations = 0;

}  // namespace

// Not inlined, or GCC would take the `free` of a result of `new` for a mistake.
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(bytes);
}
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

namespace stridefill::test {
namespace {

using Allocation = Ring;

TEST_F(Allocation, AWarmRunMakesNoneThoughArraysAndSubsetsAlternate) {
  const Buffer<double> u = new_array();
  const Buffer<double> next = new_array(0.5);
  const Buffer<float> p(queue(), {6, 6});
  HaloExchange exchange(queue(), ring);
  const HaloExchange::Field state = exchange.add(u, {1});
  const HaloExchange::Field pressure = exchange.add(p, {1, 1}, Boundary().both(1, Side::mirror()));
  const auto allocations_in_two_steps = [&] {
    const std::size_t before = allocations;
    for (const Buffer<double>* array : {&next, &u}) {
      exchange.rebind(state, *array);
      exchange.run();
      exchange.run({pressure});
      exchange.run({state});
    }
    return allocations - before;
  };
  EXPECT_GT(allocations_in_two_steps(), 0U) << "the first runs are planned";
  EXPECT_EQ(allocations_in_two_steps(), 0U);
  EXPECT_EQ(contents(next), exchanged(0.5));
}

}  // namespace
}  // namespace stridefill::test
