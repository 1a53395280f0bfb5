#include "backend_test.hpp"

#include <map>

#include "oracle.hpp"

namespace stridefill::test {
namespace {

/// One queue per backend for the whole run, so that OpenCL builds each program once.
std::map<std::string, Queue>& queues() {
  static std::map<std::string, Queue> made;
  return made;
}

}  // namespace

bool is_expected(const std::string& backend) {
  return std::string("," STRIDEFILL_EXPECT ",").find(',' + backend + ',') != std::string::npos;
}

bool runs_on_host(const std::string& backend) {
  return backend == "host" || backend == "serial" || backend == "openmp";
}

void BackendTest::SetUp() {
  try {
    if (queues().count(GetParam()) == 0) queues().emplace(GetParam(), make_queue(GetParam()));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unavailable || is_expected(GetParam())) throw;
    GTEST_SKIP() << error.what();
  }
  queue = queues().at(GetParam());
  stage = Stage(queue);
}

testing::AssertionResult BackendTest::conforms(const Scene& scene) {
  const std::vector<Bytes> expected = oracle(scene.steps, scene.allocations);
  std::vector<Policy> policies = {queue.policy()};
  if (runs_on_host(GetParam())) {
    policies.push_back(policies.back());
    policies.back().inline_bytes = 0;
    policies.push_back(policies.back());
    policies.back().streaming_bytes = 0;
  }
  for (const Policy& policy : policies) {
    const std::string wrong = stage.play(scene, expected, policy, Way::one_by_one);
    if (!wrong.empty()) return testing::AssertionFailure() << wrong;
  }
  if (scene.counts_skipped) return testing::AssertionSuccess();
  const std::string wrong = stage.play(scene, expected, policies.back(), Way::as_batch);
  return testing::AssertionResult(wrong.empty()) << wrong;
}

}  // namespace stridefill::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const stridefill::ScopeGuard guard(argc, argv);
  const int status = RUN_ALL_TESTS();
  stridefill::test::queues().clear();
  return status;
}
