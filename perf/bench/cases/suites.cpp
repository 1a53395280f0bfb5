#include "cases/suites.hpp"

#include "cases/case_table.hpp"

namespace perf {
namespace {

void add_contiguous_fills(Table& table, Index bytes, double share) {
  table.fill("u8", shaped("u8", {bytes}), {limit(share)}).in_quick_run = true;
  table.fill("f32", shaped("f32", {bytes / 4}), {limit(share)});
  table.fill("f64", shaped("f64", {bytes / 8}), {limit(share)}).shows_blas_fill = true;
  table.fill("rgb", shaped("u8x3", {bytes / 3 / 16384, 16384}), {limit(0.95)});
}

/// A batch's views have gaps between them, so that nothing can merge them.
void add_time_step_cases(Table& table) {
  table.add(Operation::batch, "10000-cubes", "f64[10000,9,8,8][:,:8]", {limit(0.5)});
  for (const bool once : {true, false}) {
    Case& rows = table.add(Operation::sparse_rows, once ? "checked-once" : "checked-each-call",
                           "f64[4000000,7]", {lambda(1)});
    rows.mask = MaskKind::sparse;
    rows.mask_arrangement = Arrangement::per_row;
    rows.checks_rows_once = once;
  }
}

void add_gpu_cases(Table& table) {
  add_contiguous_fills(table, gibi, 0.97);
  table.fill("rgb-region", "u8x3[16384,16384][5:16005,7:16008]", {limit(0.85)}).in_quick_run = true;
  const std::string interior = "[2:-2,2:-2,2:-2]";
  table.fill("interior", "f64[516,516,516]" + interior, {limit(0.8)}).in_quick_run = true;
  table.fill("interior-left", "f64[516,516,516]F" + interior, {limit(0.8)});
  table.fill("interior-permuted", "f64[516,516,516](2,0,1)" + interior, {limit(0.8)});
  table.fill("blocks", "f64[512,5,36,36,36][:,:,2:-2,2:-2,2:-2]", {pytorch(1)});
  table.fill("32KiB", "f64[4096]", {deep_copy(1 / 1.15)}).in_quick_run = true;
  table.masked(Operation::masked_fill, "u8", shaped("u8", {512 * mebi}),
               {{pytorch(0.95), lambda(3)}, {pytorch(1.8)}, {pytorch(1.5)}}, true);
  table.masked(Operation::masked_fill, "f32", shaped("f32", {256 * mebi}),
               {{pytorch(1)}, {pytorch(2.7)}, {pytorch(3.3)}});
  table.masked(Operation::masked_fill, "f64", shaped("f64", {128 * mebi}),
               {{lambda(1)}, {pytorch(3)}, {pytorch(5)}});
  table.masked(Operation::masked_copy, "f32", shaped("f32", {256 * mebi}),
               {{pytorch(1)}, {pytorch(2.4)}, {pytorch(3.5)}}, true);
  table.identity("f64", "f64[16384,16384]", {limit(0.97)}).in_quick_run = true;
  table.identity("f32", "f32[16384,16384]");
  table.identity("5x5", shaped("f64", {4 * mebi, 5, 5}), {limit(0.95)});
  table.add(Operation::fill_halo, "cube", "f64[132,132,132]", {deep_copy(2)}).in_quick_run = true;
  table.add(Operation::batch, "64-views", "f64[64,4608][:,:4096]", {deep_copy(30)}).in_quick_run =
      true;
}

void add_cpu_cases(Table& table, const Device& device) {
  // Processors with many cores have the cache to hold much of the smaller size.
  add_contiguous_fills(table, device.threads >= 8 ? 2 * gibi : 512 * mebi, 0.95);
  const std::string region = "u8x3[2160,3840][5:2155,7:3828]";
  table.fill("rgb-region", region, {deep_copy(3)}).in_quick_run = true;
  table.fill("interior", "f64[260,260,260][2:-2,2:-2,2:-2]", {deep_copy(1.25)}).in_quick_run = true;
  table.fill("blocks", "f64[512,5,20,20,20][:,:,2:-2,2:-2,2:-2]", {deep_copy(1.4)});
  table.fill("100-doubles", "f64[100]", {{fill_n_name, 0.25}}).in_quick_run = true;
  const std::string bytes = shaped("u8", {64 * mebi});
  const std::string doubles = shaped("f64", {16 * mebi});
  table.masked(Operation::masked_fill, "u8", bytes, {{lambda(25)}, {lambda(7)}}, true);
  table.masked(Operation::masked_fill, "f32", "f32[4096,4096]", {std::vector<Target>()});
  table.masked(Operation::masked_fill, "f64", doubles, {{lambda(3.5)}, {lambda(2.2)}});
  table.masked(Operation::masked_fill, "rgb-region", region, {{opencv(10)}});
  const std::vector<Target> copy = {lambda(2), opencv(1)};
  table.masked(Operation::masked_copy, "u8", bytes, {copy, copy});
  table.masked(Operation::masked_copy, "f64", doubles, {copy, copy}, true);
  table.masked(Operation::masked_copy, "rgb-region", region, {{opencv(1)}});
  for (const Operation operation : {Operation::masked_fill, Operation::masked_copy}) {
    Case& c = table.add(operation, "u8-random-exclusive", bytes, {best_peer(1)});
    c.is_exclusive = true;
    c.in_quick_run = operation == Operation::masked_fill;
  }
  table.identity("f64", "f64[6000,6000]", {limit(0.9)}).in_quick_run = true;
  table.add(Operation::fill_halo, "cube", "f64[132,132,132]").in_quick_run = true;
  table.add(Operation::batch, "64-views", "f64[64,576][:,:512]", {deep_copy(10)}).in_quick_run =
      true;
}

/// Layouts that defeat simple kernels. Each covers about `bytes`.
void add_hard_cases(Table& table, Index bytes) {
  const Index doubles = bytes / 8;
  for (const Index row : {2, 3, 8, 32}) {
    table.fill("rows-of-" + std::to_string(row),
               shaped("f64", {doubles / row, row + 2}, "[:,1:-1]"));
  }
  table.fill("u8-rows-of-13", shaped("u8", {bytes / 4 / 13, 16}, "[:,1:14]"));
  table.fill("component", shaped("f64", {doubles / 2, 3}, "[:,1]"));
  table.fill("u8-component", shaped("u8", {bytes / 4, 4}, "[:,3]"));
  table.fill("every-second", shaped("f32", {bytes / 4 / 4096, 4096}, "[::-1,::2]"));

  table.add(Operation::masked_fill, "rows-of-8", shaped("f64", {doubles / 8, 10}, "[:,1:-1]"));
  table.add(Operation::masked_fill, "component", shaped("f64", {doubles / 2, 3}, "[:,1]"));
  for (const std::string type : {"u8x3", "u16x3", "f32x3", "f64x3"}) {
    const Index count = bytes / parse_array(type + "[1]").element_size() / 4096;
    table.add(Operation::masked_fill, type, shaped(type, {count, 4096}));
  }
  const std::string matrix = shaped("f32", {bytes / 4 / 4000, 4000});
  for (const auto how : {Arrangement::per_row, Arrangement::per_column, Arrangement::transposed}) {
    table.add(Operation::masked_fill, "mask-" + name_of(how, arrangement_names), matrix)
        .mask_arrangement = how;
  }
  table.add(Operation::masked_copy, "f32x3", shaped("f32x3", {bytes / 12 / 4096, 4096}));
  table.add(Operation::masked_copy, "source-transposed", matrix).source_arrangement =
      Arrangement::transposed;

  table.identity("3x3", shaped("f64", {doubles / 9, 3, 3}));
  table.identity("5x5-left", shaped("f64", {doubles / 25, 5, 5}, "F"));
  table.identity("5x5-padded", shaped("f64", {doubles / 25, 5, 8}, "[:,:,:5]"));
  table.identity("8x8-upper", shaped("f64", {doubles / 64, 8, 8})).part = stridefill::Part::upper;
  table.identity("upper", shaped("f64", {doubles / 8000, 8000})).part = stridefill::Part::upper;

  table.fill("small-region", "f64[12,12,12][2:-2,2:-2,2:-2]");
  table.add(Operation::masked_fill, "small", "f64[100]");
  table.identity("small", "f64[8,8]");
}

void add_sizes(Table& table) {
  bool quick = true;
  for (Index bytes = kibi; bytes <= gibi; bytes *= 4, quick = !quick) {
    const std::string name =
        bytes < mebi ? std::to_string(bytes / kibi) + "KiB" : std::to_string(bytes / mebi) + "MiB";
    table.fill("size-" + name, shaped("f32", {bytes / 4})).in_quick_run = quick;
  }
}

/// Each operation at two sizes, both beyond the caches.
void add_growth(Table& table) {
  for (const Operation operation :
       {Operation::fill, Operation::masked_fill, Operation::masked_copy, Operation::set_identity}) {
    for (const Index times : {1, 10}) {
      table.add(operation, "growth-" + std::to_string(times) + "x",
                shaped("f64", {times * 3000, 8000}));
    }
  }
}

std::vector<Target> opencl_targets(const Case& c, const Device& device) {
  if (c.operation > Operation::set_identity) return {};
  if (device.is_gpu && !c.is_about_calls()) {
    return {{"best peer", 1}, {"cuda", c.has_mask() ? 1 / 1.25 : 1 / 1.1}};
  }
  const bool hard_for_opencv = c.operation == Operation::masked_fill ||
                               (c.operation == Operation::fill && c.array.channels == 3);
  if (!device.is_gpu && hard_for_opencv && c.array.type != "f64") return {opencv(3)};
  return {{"best peer", 1}};
}

}  // namespace

std::vector<Case> suite_of(const std::string& suite, const Device& device, const Sweep& sweep) {
  Table table;
  if (suite == "main") {
    device.is_gpu ? add_gpu_cases(table) : add_cpu_cases(table, device);
    add_time_step_cases(table);
  }
  if (suite == "hard") add_hard_cases(table, device.is_gpu ? 512 * mebi : 64 * mebi);
  if (suite == "sizes") add_sizes(table);
  if (suite == "growth") add_growth(table);
  if (suite == "random") table.cases = random_cases(sweep);
  if (suite == "copies") add_copy_cases(table, device);
  if (suite == "random_copies") table.cases = random_copies(sweep, device);
  if (suite == "random_ghosts") table.cases = random_ghosts(sweep, device);
  if (suite == "one_thread" && has_one_thread(device.backend)) {
    add_one_thread_cases(table, sweep.seed);
  }
  if (suite == "ghosts") add_ghost_cases(table, device);
  if (suite == "real") add_real_cases(table, device);
  for (Case& c : table.cases) {
    c.suite = suite;
    complete_case(c);
  }
  return table.cases;
}

std::vector<Target> targets_of(const Case& c, const Device& device, bool has_avx512) {
  const std::string& backend = device.backend;
  if (c.suite == "one_thread") return c.targets;
  if (backend != "cuda" && backend != "openmp" && backend != "serial" && !device.is_opencl()) {
    return {};
  }
  if (c.suite == "copies" || c.suite == "ghosts" || c.suite == "real") {
    if (backend == "cuda" || backend == "openmp" || c.targets.empty()) return c.targets;
    if (!device.is_gpu) return {best_peer(1)};
    return {{"cuda", c.is_transfer() ? 0.5 : 1 / 1.1}};
  }
  if (c.suite != "main") return {};
  if (device.is_opencl()) return opencl_targets(c, device);
  if (device.is_gpu) return c.targets;
  const bool is_openmp = backend == "openmp";
  if (is_openmp && (has_avx512 || c.is_about_calls())) return c.targets;
  if (c.operation == Operation::fill && c.is_about_calls()) return c.targets;
  // Only a blend, which rewrites unselected bytes, is fast for such elements without AVX-512.
  const bool lacks_masked_store = !has_avx512 && c.has_mask() && !c.is_exclusive &&
                                  c.mask == MaskKind::random && c.array.scalar.size <= 2;
  return {lacks_masked_store ? expert(1) : Target{"best peer", 1}};
}

}  // namespace perf
