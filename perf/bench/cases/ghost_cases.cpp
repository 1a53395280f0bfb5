// The suite "ghosts".

#include "cases/case_table.hpp"

namespace perf {
namespace {

/// Five fields with two ghost cells round a cube of `n`.
std::string fields(Index n) { return shaped("f64", {5, n + 4, n + 4, n + 4}); }

/// Each wall turns the velocity across it, which is channel 3, 2 or 1.
constexpr char walls[] = "channels,mirror/negate=3,mirror/negate=2,mirror/negate=1";
constexpr char periodic[] = "channels,periodic,periodic,periodic";
constexpr char outflow[] = "channels,nearest,nearest,nearest";

struct Size {
  Index n;
  double over_lambdas;      ///< The target of periodic sides on a GPU.
  double over_deep_copies;  ///< The target of packing on a GPU.
};
constexpr Size sizes[] = {{32, 2.4, 22}, {128, 1.8, 16}, {256, 1.15, 4.2}};

}  // namespace

void add_ghost_cases(Table& table, const Device& device) {
  const auto add = [&](Operation operation, const std::string& name, const std::string& array,
                       const char* rules, const std::vector<Target>& targets) -> Case& {
    Case& c = table.add(operation, name, array, targets);
    c.boundary_text = rules;
    return c;
  };
  for (const Size& size : sizes) {
    const std::string n = std::to_string(size.n);
    const std::vector<Target> targets = {device.is_gpu ? lambda(size.over_lambdas) : best_peer(1)};
    add(Operation::boundary, "periodic-" + n, fields(size.n), periodic, targets).in_quick_run =
        size.n <= 128;
    add(Operation::boundary, "walls-" + n, fields(size.n), walls, {as_fast_as("periodic-" + n)});
    add(Operation::boundary, "outflow-" + n, fields(size.n), outflow,
        {as_fast_as("periodic-" + n)});
  }
  add(Operation::boundary, "channels-last-128", "f64[132,132,132,5]",
      "mirror/negate=3,periodic,nearest,channels", {best_peer(1)});
  add(Operation::boundary, "plane-4096", "f64[4,4100,4100]", "channels,mirror/negate=2,periodic",
      {best_peer(1)});

  add(Operation::boundary, "row-ends-periodic", "f64[2000,20]", "none,periodic", {best_peer(1)});
  add(Operation::boundary, "row-ends-constant", "f64[2000,20]", "none,constant", {best_peer(1)});

  for (const Size& size : sizes) {
    add(Operation::pack_halo, "26-neighbours-" + std::to_string(size.n), fields(size.n), periodic,
        {device.is_gpu ? deep_copy(size.over_deep_copies) : best_peer(1)})
        .in_quick_run = size.n == 32;
  }
  add(Operation::boundary_batch, "512-blocks", "f64[512,5,20,20,20]",
      "none,channels,periodic,mirror/negate=2:nearest,reflect:mirror/negate=1", {best_peer(1)});
}

}  // namespace perf
