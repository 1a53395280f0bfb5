// The suite "copies".

#include "cases/case_table.hpp"

namespace perf {
namespace {

/// A column-major array from a row-major one.
std::string to_column_major(const std::string& type, const Indices& extents) {
  return shaped(type, extents, "F = ") + shaped(type, extents);
}

std::string to_row_major(const std::string& type, const Indices& extents) {
  return shaped(type, extents, " = ") + shaped(type, extents, "F");
}

std::string cube(Index n, const std::string& rest = "") { return shaped("f64", {n, n, n}, rest); }

std::string interior(Index n) { return cube(n + 4, "[2:-2,2:-2,2:-2]"); }

/// About 500 MB on a GPU, and 200 MB on a CPU.
void add_layout_changes(Table& table, bool is_gpu) {
  const auto size = [&](Index on_gpu, Index on_cpu) { return is_gpu ? on_gpu : on_cpu; };
  const auto share = [&](double on_gpu, double on_cpu = 0) -> std::vector<Target> {
    const double wanted = is_gpu ? on_gpu : on_cpu;
    return {wanted > 0 ? limit(wanted) : best_peer(1)};
  };
  const auto transpose = [&](const std::string& type, Index n,
                             const std::vector<Target>& targets) -> Case& {
    return table.copy("transpose-" + type, to_column_major(type, {n, n}), targets);
  };
  const Index side = size(8000, 5000);
  transpose("f64", side, share(0.93, 0.75)).in_quick_run = true;
  table
      .copy("transpose-f64-in-batch", to_column_major("f64", {side, side}),
            {as_fast_as("transpose-f64", 0.95)})
      .calls = Calls::in_batch;
  transpose("f32", size(11000, 7000), share(0.88, 0.7));
  transpose("u16", size(16000, 10000), {best_peer(1)});
  transpose("u8", size(22000, 14000), share(0.65, 0.5));

  const Index n = size(400, 300);
  const Index points = size(20, 8) * mebi;
  table.copy("cube-to-column-major", to_column_major("f64", {n, n, n}), share(0.88, 0.75));
  table.copy("points-to-column-major", to_column_major("f64", {points, 3}), share(0.9));
  table.copy("points-to-row-major", to_row_major("f64", {points, 3}), share(0.97));
  table.copy("pixels-to-planes", to_column_major("u8", {4 * points, 3}), {best_peer(1)});
  table.copy("interior-to-dense", cube(n, " = ") + interior(n), share(0.96)).in_quick_run = true;
  const Index bytes = size(512, 192) * mebi;
  table.copy("bytes-out-of-step",
             shaped("u8", {bytes}, "[1:-7] = ") + shaped("u8", {bytes}, "[6:-2]"), share(0.9));
}

void add_index_lists(Table& table, bool is_gpu) {
  const Index rows = (is_gpu ? 4 : 1) * mebi;
  const struct {
    const char* name;
    const char* type;
    Indices listed;  ///< The shape of the side that is not indexed.
    bool is_shuffled;
  } lists[] = {{"rows-of-3-ascending", "f64", {rows, 3}, false},
               {"rows-of-3-shuffled", "f64", {rows, 3}, true},
               {"rows-of-64-shuffled", "f32", {rows / 8, 64}, true},
               {"scalars-shuffled", "f64", {rows}, true}};
  constexpr Index rows_per_index = 4;
  for (const Operation operation : {Operation::gather, Operation::scatter}) {
    for (const auto& list : lists) {
      Indices extents = list.listed;
      if (operation == Operation::scatter) extents[0] *= rows_per_index;
      Case& c = table.add(operation, list.name, shaped(list.type, extents), {best_peer(1)});
      c.rows_per_index = rows_per_index;
      c.shuffles_indices = list.is_shuffled;
      c.in_quick_run = !list.is_shuffled;
    }
  }
  // Particles that are sorted again, after each has moved a little.
  Case& sorting = table.add(Operation::gather, "rows-of-7-nearby", shaped("f32", {2 * rows, 7}),
                            {best_peer(1)});
  sorting.rows_per_index = 1;
  sorting.shuffles_indices = true;
  sorting.shuffle_window = 256;
}

/// A face of five fields, across the slowest axis and across the fastest.
void add_faces(Table& table) {
  const std::string fields = "f64[5,260,260,260]";
  for (const Operation operation : {Operation::pack, Operation::unpack}) {
    table.add(operation, "slow-face", fields + "[:,2:4,2:-2,2:-2]", {best_peer(1)});
    table.add(operation, "fast-face", fields + "[:,2:-2,2:-2,2:4]", {best_peer(1)});
  }
}

/// 256 MiB, strided on the device or on the host.
void add_transfers(Table& table) {
  const std::string dense = "f64[256,256,512]";
  const std::string part = "f64[260,260,516][2:-2,2:-2,2:-2]";
  table.add(Operation::upload, "to-part", part + " = " + dense, {best_peer(1)});
  table.add(Operation::upload, "from-part", dense + " = " + part, {best_peer(1)});
  table.add(Operation::download, "from-part", dense + " = " + part, {best_peer(1)});
  table.add(Operation::download, "to-part", part + " = " + dense, {best_peer(1)});
}

}  // namespace

void add_copy_cases(Table& table, const Device& device) {
  add_layout_changes(table, device.is_gpu);
  add_index_lists(table, device.is_gpu);
  add_faces(table);
  // On a host backend a transfer is a copy.
  if (!device.takes_host_pointers()) add_transfers(table);
}

}  // namespace perf
