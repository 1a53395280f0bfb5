// The expert's loops on a CPU, for all but ghost cells.

#include <algorithm>

#include "peers/blocks.hpp"
#include "peers/expert_forms.hpp"
#include "peers/native.hpp"

namespace perf {
namespace {

/// One element's place in each operand.
struct Place {
  Index at, mask_at, source_at;
};

template <class Loop>
Place moved(const Place& place, const Run& run, Index steps) {
  return {place.at + steps * known_or<Loop::step>(run.steps[0]),
          place.mask_at + steps * known_or<Loop::mask_step>(run.steps[1]),
          place.source_at + steps * known_or<Loop::source_step>(run.steps[2])};
}

template <class Loop, class Body>
void each_element(const Body& body, const Place& first, const Run& run) {
  const Index count = known_or<Loop::count>(run.count);
  PERF_INDEPENDENT
  for (Index x = 0; x < count; ++x) {
    const Place place = moved<Loop>(first, run, x);
    body(place.at, place.mask_at, place.source_at);
  }
}

template <class Loop, class Body>
void row(const Body& body, const Place& first, const Run& run) {
  each_element<Loop>(body, first, run);
}

template <class Loop, class T>
void row(const Copy<T>& copy, const Place& first, const Run& run) {
  if constexpr (Loop::count == any && Loop::step == 1 && Loop::source_step == 1) {
    std::copy_n(copy.source + first.source_at, run.count, copy.destination + first.at);
  } else {
    each_element<Loop>(copy, first, run);
  }
}

/// A compiler stores pixels of three channels one by one, so long rows copy a pattern of them.
template <class Loop, class Word>
void row(const Fill<Pixel<Word, 3>>& fill, const Place& first, const Run& run) {
  static_assert(Loop::count == any && Loop::step == 1);
  constexpr Index pattern_pixels = 64;
  Pixel<Word, 3>* const pixels = fill.destination + first.at;
  Index x = std::min(run.count, pattern_pixels);
  std::fill_n(pixels, x, fill.value);
  for (; x + pattern_pixels <= run.count; x += pattern_pixels) {
    std::memcpy(pixels + x, pixels, pattern_pixels * sizeof(*pixels));
  }
  std::copy_n(pixels, run.count - x, pixels + x);
}

/// Zeros, and then the one.
template <class Loop, class T>
void row(const Identity<T>& identity, const Place& first, const Run& run) {
  if constexpr (Loop::count == any && Loop::step == 1 && Loop::mask_step == 1) {
    T* const elements = identity.destination + first.at;
    const Index diagonal = -first.mask_at;
    const Index begin = identity.is_upper ? std::clamp<Index>(diagonal, 0, run.count) : 0;
    std::fill(elements + begin, elements + run.count, T{});
    if (diagonal >= 0 && diagonal < run.count) elements[diagonal] = identity.one;
  } else {
    each_element<Loop>(identity, first, run);
  }
}

/// A mask or an index that stands for a whole row is read once.
template <class Loop, class Selector, class Write>
void row(const Selected<Selector, Write>& body, const Place& first, const Run& run) {
  if constexpr (Loop::mask_step == 0) {
    Place place = first;
    if (body.selector.select(place.at, place.mask_at, place.source_at)) {
      row<Loop>(body.write, place, run);
    }
  } else {
    each_element<Loop>(body, first, run);
  }
}

template <class Form>
void run_block(const typename Form::Body& shared_body, const Block& shared_block) {
  // Stores of bytes cannot alias these local copies.
  const typename Form::Body body = shared_body;
  const Block block = shared_block;
  const Place first{block.offsets[0], block.offsets[1], block.offsets[2]};
  for (Index z = 0; z < block.runs[2].count; ++z) {
    const Place plane = moved<Along<any, any>>(first, block.runs[2], z);
    PERF_INDEPENDENT
    for (Index y = 0; y < block.runs[1].count; ++y) {
      const Place place = moved<typename Form::Next>(plane, block.runs[1], y);
      row<typename Form::Inner>(body, place, block.runs[0]);
    }
  }
}

template <class Body>
std::function<void(const Block&)> bound(void (*run)(const Body&, const Block&), const Case& c,
                                        const Handles& handles) {
  return [run, body = Body(c, handles)](const Block& block) { run(body, block); };
}

template <class Form>
struct LoopMaker {
  static void make(const Case& c, const Handles& handles, BlockedNest& nest) {
    nest.work = bound(native<&run_block<Form>>(), c, handles);
    nest.keeps_rows_whole = Form::Inner::count != any;
  }
};

using Make = void (*)(const Case&, const Handles&, BlockedNest&);

/// On a CPU, cells differ from elements only for small matrices, and for records that go to planes.
bool cells_differ(const Case& c) {
  if (c.operation == Operation::set_identity) return true;
  const std::vector<Layouts> nests = nests_of(c, Walk::elements);
  return nests.size() == 1 && transposed_loop(nests[0]) > 0 &&
         nests[0][0].extents[0] > longest_cell;
}

}  // namespace

Prepare expert_loop(const Device& device, int threads, const Case& c, Walk walk) {
  if (walk == Walk::cells && !cells_differ(c)) return nullptr;
  std::vector<std::pair<Make, Layouts>> parts;
  for (Layouts nest : nests_of(c, walk)) {
    if (walk == Walk::elements && transposed_loop(nest) > 1) {
      nest = with_loop_moved(nest, transposed_loop(nest), 1);
    }
    const FormFinder<LoopMaker, Make> finder{c, nest, walk};
    parts.emplace_back(finder.find(List<OneThreadForms, Forms>()), nest);
    if (parts.back().first == nullptr) return nullptr;
  }
  if (parts.empty()) return nullptr;
  return [&device, threads, &c, parts](const Handles& handles) {
    std::vector<BlockedNest> nests;
    for (const auto& [make, loops] : parts) {
      make(c, handles, nests.emplace_back(BlockedNest{loops, nullptr}));
    }
    return run_in_blocks(device, threads, nests);
  };
}

}  // namespace perf
