// Any text is refused with a message, or gives a view whose loops stay inside its allocation.

#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "cases/layout.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  perf::Array array;
  try {
    array = perf::parse_array(std::string(data, data + size));
  } catch (const std::invalid_argument&) {
    return 0;
  }
  const perf::Layout view = perf::layout_of(array);
  const perf::Layout loops = perf::nest_loops({view, view, view})[0];
  const bool is_inside = loops.offset >= 0 && loops.end() <= array.allocated();
  if (!is_inside || view.count() < 1 || loops.count() != view.count()) std::abort();
  return 0;
}
