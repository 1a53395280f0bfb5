// Every named case has an expert's loop, and those loops write the right bytes.

#include <gtest/gtest.h>

#include <stridefill/backends.hpp>

#include "cases/case_table.hpp"
#include "cases/limit_case.hpp"
#include "cases/suites.hpp"
#include "verify/verifier.hpp"

namespace perf {
namespace {

using AddPeers = void (*)(const Device&, const Case&, Implementations&);

/// The host, with "threads" that take their shares in turn, last first.
Device cpu(int threads) {
  Device device{stridefill::host_queue(), "host", ""};
  device.threads = threads;
  device.share_out = [threads](Index count, const RangeWork& work) {
    for (Index i = threads; i > 0; --i) work(count * (i - 1) / threads, count * i / threads);
  };
  return device;
}

/// The named cases that are loops over elements, and for which `add` has nothing.
std::vector<Case> cases_without(AddPeers add, const Device& device, const Sweep& sweep = {}) {
  std::vector<Case> missing;
  for (const std::string& suite : suite_names) {
    if (suite.rfind("random", 0) == 0) continue;
    for (const Case& c : suite_of(suite, device, sweep)) {
      Implementations list;
      add(device, c, list);
      if (list.empty() && !c.is_transfer() && c.operation != Operation::sparse_rows) {
        missing.push_back(c);
      }
    }
  }
  return missing;
}

/// Small relatives of the named cases, and the first random grids.
std::vector<Case> small_cases() {
  Table table;
  for (const char* array :
       {"f64[700,4][:,:3]", "f64[3,9,8,7,20][:,1:,1:,1:,2:-2]", "f64[4,30,41][:,1:,1:]",
        "u8[3000,4][:,3]", "f32[90,40][::-1,::2]", "u8x3[50,61][1:,2:]"}) {
    table.fill("", array);
  }
  for (const char* arrays :
       {"f64[70,90]F = f64[70,90]", "u8[9,70,45]F = u8[9,70,45]", "f64[999,3]F = f64[999,3]",
        "f64[999,3] = f64[999,3]F", "f64[9,20,20] = f64[18,40,40][::2,::2,::2]"}) {
    table.copy("", arrays);
  }
  for (const char* array : {"f64[400,3,3]", "f64[400,5,5]F", "f64[99,8,8]", "f64[70,50]"}) {
    table.identity("", array);
    table.identity("", array).part = stridefill::Part::upper;
  }
  for (const Operation operation :
       {Operation::fill_indexed, Operation::gather, Operation::scatter}) {
    table.add(operation, "", "f64[2000,3]").shuffles_indices = true;
  }
  table.add(Operation::fill_indexed, "", "f64[9001,3]F");
  table.add(Operation::fill_indexed, "", "f64[9001]").index_run = 8;
  table.add(Operation::masked_fill, "", "f64[900,3]").mask_arrangement = Arrangement::per_row;
  table.add(Operation::masked_fill, "", "f32[70,90]").mask_arrangement = Arrangement::transposed;
  table.add(Operation::masked_copy, "", "u8[70,90][:,1:]").is_exclusive = true;
  table.add(Operation::fill_halo, "", "f64[9,10,11]");
  table.add(Operation::pack_halo, "", "f64[5,9,10,11]").boundary_text =
      "channels,mirror,mirror,mirror";
  table.add(Operation::boundary_batch, "", "f64[30,3,9,9,9]").boundary_text =
      "none,channels,periodic,mirror/negate=2:nearest,reflect:mirror/negate=1";
  table.ghosts("", "f64[9,10,11,5]", "mirror/negate=3,periodic,nearest,channels", 2);
  table.ghosts("", "f32[3,20,21]", "channels,mirror/negate=2,reflect/negate", 3);
  table.ghosts("", "f64[200,20]", "none,constant", 2);
  table.ghosts("", "f32[20]", "periodic", 4);
  for (Case& c : table.cases) complete_case(c);
  return table.cases;
}

/// Returns how many implementations `add` had.
std::size_t check_bytes(AddPeers add, const Device& device, const Case& c) {
  Implementations list;
  add(device, c, list);
  Workspace workspace(device.queue, footprint_of(c));
  const Verifier verifier(c, true);
  for (const Implementation& peer : list) {
    workspace.load(c);
    const Work work = peer.prepare(workspace.handles(c));
    EXPECT_NO_THROW(verifier.check(workspace.destination(c), work.call))
        << peer.name << ": " << describe(c);
  }
  return list.size();
}

/// A fill, a copy, and fills that read less and more than they write.
void check_limits(AddPeers add, const Device& device) {
  Table table;
  table.fill("", "f64[999]");
  table.copy("", "f64[999]");
  table.add(Operation::masked_fill, "", "f64[9999]");
  table.add(Operation::masked_copy, "", "u8[9999]");
  for (const Case& c : table.cases) EXPECT_GT(check_bytes(add, device, *limit_case(c, device)), 0U);
}

TEST(ExpertLoops, AreCompiledForEveryNamedCaseAndSeed) {
  for (unsigned seed = 1; seed <= 8; ++seed) {
    for (const Case& c : cases_without(add_expert_loops, cpu(16), {seed})) {
      ADD_FAILURE() << c.suite << "/" << c.name << ": " << describe(c);
    }
  }
}

TEST(ExpertLoops, WriteTheRightBytesOnOneThreadAndOnSeveral) {
  const Device device = cpu(3);
  for (const Case& c : small_cases()) {
    EXPECT_GE(check_bytes(add_expert_loops, device, c), 2U) << describe(c);
  }
}

TEST(ExpertLoops, SetTheGhostsOfRandomGrids) {
  const Device device = cpu(3);
  for (const Case& c : suite_of("random_ghosts", device, {default_seed, 100})) {
    if (c.array.allocated() > 200'000) continue;
    EXPECT_GT(check_bytes(add_expert_loops, device, c), 0U) << describe(c);
  }
}

TEST(Limit, WritesTheRightBytesOnSeveralThreads) { check_limits(add_host_limits, cpu(3)); }

#ifdef PERF_HAS_KOKKOS
TEST(ExpertLambdas, AreCompiledForEveryNamedCaseThatIsNotOneRun) {
  Device gpu{stridefill::host_queue(), "cuda", ""};
  gpu.is_gpu = true;
  for (const Case& c : cases_without(add_expert_lambdas, gpu)) {
    EXPECT_TRUE(!c.has_ghosts() && is_one_run(nest_loops(operands_of(c))))
        << c.suite << "/" << c.name << ": " << describe(c);
  }
}

TEST(ExpertLambdas, WriteTheRightBytesOnACpu) {
  const std::vector<std::string> backends = stridefill::backend_names();
  if (std::any_of(backends.begin(), backends.end(), is_gpu_backend)) {
    GTEST_SKIP() << "they run on the GPU, where every comparison checks them";
  }
  const Device device = cpu(1);
  for (const Case& c : small_cases()) {
    EXPECT_GT(check_bytes(add_expert_lambdas, device, c), 0U) << describe(c);
  }
  check_limits(add_gpu_limits, device);
}
#endif

}  // namespace
}  // namespace perf
