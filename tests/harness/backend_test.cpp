#include "backend_test.hpp"

#include <algorithm>
#include <iostream>
#include <map>

#include "configured.hpp"
#include "extra_backends.hpp"
#include "oracle.hpp"
#include "simd_targets.hpp"

namespace stridefill::test {
namespace {

/// One queue per backend for the whole run, so that OpenCL builds each program once.
std::map<std::string, Queue>& queues() {
  static std::map<std::string, Queue> made;
  return made;
}

bool is_expected(const std::string& backend) {
  return std::string(detail::configured::expected).find(';' + backend + ';') != std::string::npos;
}

Queue new_queue(const std::string& backend) {
  const auto extra = extra_backends().find(backend);
  return extra == extra_backends().end() ? make_queue(backend) : extra->second();
}

}  // namespace

std::vector<std::string> tested_backends() {
  std::vector<std::string> names = backend_names();
  for (const auto& extra : extra_backends()) names.push_back(extra.first);
  return names;
}

bool is_built(const std::string& backend) {
  const std::vector<std::string> names = backend_names();
  return std::find(names.begin(), names.end(), backend) != names.end();
}

bool runs_on_host(const std::string& backend) {
  return backend != "cuda" && backend != "hip" && backend != "sycl" && backend != "opencl";
}

void BackendTest::SetUp() {
  try {
    if (queues().count(GetParam()) == 0) queues().emplace(GetParam(), new_queue(GetParam()));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unavailable || is_expected(GetParam())) throw;
    GTEST_SKIP() << error.what();
  }
  queue = queues().at(GetParam());
  stage = Stage(queue);
}

std::string BackendTest::on_each_target(const std::function<std::string()>& check) {
  return GetParam() == "host" ? on_every_simd_target(check) : check();
}

testing::AssertionResult BackendTest::conforms(const Scene& scene) {
  const std::vector<Bytes> expected = oracle(scene.steps, scene.allocations);
  Policy policy = queue.policy();
  const auto play = [&] { return stage.play(scene, expected, policy, Way::one_by_one); };
  std::string wrong = on_each_target(play);
  if (wrong.empty() && policy.streaming_bytes < INT64_MAX) {
    policy.inline_bytes = policy.streaming_bytes = 0;
    wrong = on_each_target(play);
    policy.streaming_bytes = INT64_MAX;
  }
  if (wrong.empty() && !scene.counts_skipped && !scene.has_host_allocation) {
    wrong = stage.play(scene, expected, policy, Way::as_batch);
  }
  return testing::AssertionResult(wrong.empty()) << wrong;
}

}  // namespace stridefill::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const stridefill::ScopeGuard guard(argc, argv);
  const int status = RUN_ALL_TESTS();
  stridefill::test::queues().clear();
  if (testing::UnitTest::GetInstance()->test_to_run_count() == 0 && !GTEST_FLAG_GET(list_tests)) {
    std::cerr << "The filter \"" << GTEST_FLAG_GET(filter) << "\" matches no test.\n";
    return 1;
  }
  return status;
}
