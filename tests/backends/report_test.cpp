#include <gtest/gtest.h>

#include <string>

#include <stridefill/stridefill.hpp>

namespace stridefill::test {
namespace {

testing::AssertionResult holds(const std::string& text, const std::string& part) {
  return testing::AssertionResult(text.find(part) != std::string::npos)
         << '"' << part << "\" is not in:\n"
         << text;
}

TEST(Report, GivesTheVersionAndEachBackendsDeviceAndPolicy) {
  const std::string report = environment_report();
  EXPECT_TRUE(holds(report, std::string("stridefill ") + version()));
  EXPECT_TRUE(holds(report, "Kokkos: "));
  for (const std::string& name : backend_names()) {
    std::string expected = "Backend " + name + ": ";
    try {
      const Queue queue = make_queue(name);
      expected += queue.device_name() + "\n  policy: " + stridefill::to_string(queue.policy());
    } catch (const Error& error) {
      expected += std::string("cannot run: ") + error.what();
    }
    EXPECT_TRUE(holds(report, expected));
  }
}

}  // namespace
}  // namespace stridefill::test
