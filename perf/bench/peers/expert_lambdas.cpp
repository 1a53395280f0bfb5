// The expert's lambdas on a GPU, for all but ghost cells.

#include "peers/expert_forms.hpp"
#include "peers/kokkos_loops.hpp"

namespace perf {

// These are outside the unnamed namespace, where nvcc could not launch them.

/// Calls `body` for the element that is `x` steps along the innermost loop.
template <class Loop, class Body>
KOKKOS_INLINE_FUNCTION void visit_element(const Body& body, const Loops& loops,
                                          const Index (&row)[3], int x) {
  const int at = x * static_cast<int>(known_or<Loop::step>(loops.strides[0][0]));
  const int mask_at = x * static_cast<int>(known_or<Loop::mask_step>(loops.strides[0][1]));
  const int source_at = x * static_cast<int>(known_or<Loop::source_step>(loops.strides[0][2]));
  body(row[0] + at, row[1] + mask_at, row[2] + source_at);
}

template <class Loop, class Body>
KOKKOS_INLINE_FUNCTION void visit_cell(const Body& body, const Loops& loops, Index (&row)[3]) {
  for (int x = 0; x < Loop::count; ++x) visit_element<Loop>(body, loops, row, x);
}

/// A mask or an index that stands for the whole cell is read once.
template <class Loop, class Selector, class Write>
KOKKOS_INLINE_FUNCTION void visit_cell(const Selected<Selector, Write>& body, const Loops& loops,
                                       Index (&row)[3]) {
  if (Loop::mask_step != 0) {
    for (int x = 0; x < Loop::count; ++x) visit_element<Loop>(body, loops, row, x);
  } else if (body.selector.select(row[0], row[1], row[2])) {
    visit_cell<Loop>(body.write, loops, row);
  }
}

KOKKOS_INLINE_FUNCTION void find_row(const Loops& loops, int number, Index (&row)[3]) {
  int at[3] = {};
  loops.advance(at, number, 1);
  for (int i = 0; i < 3; ++i) row[i] = loops.offsets[i] + at[i];
}

template <class Body, class Loop>
struct ElementLambda {
  KOKKOS_INLINE_FUNCTION void operator()(int flat) const {
    constexpr auto count = static_cast<unsigned>(Loop::count == any ? 1 : Loop::count);
    int x = 0;
    if (Loop::count == any) {
      x = loops.extents[0].divide(flat);
    } else {
      x = static_cast<int>(static_cast<unsigned>(flat) % count);
      flat = static_cast<int>(static_cast<unsigned>(flat) / count);
    }
    Index row[3];
    find_row(loops, flat, row);
    visit_element<Loop>(body, loops, row, x);
  }

  Body body;
  Loops loops;
};

template <class Body, class Loop>
struct CellLambda {
  KOKKOS_INLINE_FUNCTION void operator()(int cell) const {
    Index row[3];
    find_row(loops, cell, row);
    visit_cell<Loop>(body, loops, row);
  }

  Body body;
  Loops loops;
};

namespace {

template <class Form>
struct LambdaMaker {
  static Work make(const Device& device, const Case& c, const Handles& handles, const Layouts& nest,
                   [[maybe_unused]] Walk walk) {
    using Body = typename Form::Body;
    using Loop = typename Form::Inner;
    const Body body(c, handles);
    if constexpr (Form::has_cell) {
      if (walk == Walk::cells) {
        const CellLambda<Body, Loop> lambda{body, Loops(nest)};
        return gpu_lambda(device, nest[0].count() / Loop::count, lambda);
      }
    }
    return gpu_lambda(device, nest[0].count(), ElementLambda<Body, Loop>{body, Loops(nest)});
  }
};

using Make = Work (*)(const Device&, const Case&, const Handles&, const Layouts&, Walk);

}  // namespace

Prepare expert_lambda(const Device& device, const Case& c, Walk walk) {
  std::vector<Layouts> nests = nests_of(c, walk);
  // For one contiguous run, the plain lambda is the expert's.
  if (nests.empty() || (nests.size() == 1 && is_one_run(nests[0]) && !c.has_indices())) {
    return nullptr;
  }
  std::vector<Make> makers;
  for (const Layouts& nest : nests) {
    const FormFinder<LambdaMaker, Make> finder{c, nest, walk};
    makers.push_back(finder.find(Forms()));
    if (makers.back() == nullptr || cut_for_32_bits(nest).size() > 1) return nullptr;
  }
  return [&device, &c, walk, nests, makers](const Handles& handles) {
    std::vector<Work> launches;
    for (std::size_t i = 0; i < nests.size(); ++i) {
      launches.push_back(makers[i](device, c, handles, nests[i], walk));
    }
    return in_turn(launches);
  };
}

}  // namespace perf
