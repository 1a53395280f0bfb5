/// \file
/// Counts what this thread takes with `new`.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stridefill::test {

struct Heap {
  std::size_t allocations = 0;
  std::int64_t bytes = 0;  ///< That it has not given back.
};

Heap heap() noexcept;

}  // namespace stridefill::test
