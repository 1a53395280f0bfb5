// A forked child gets an error from a queue whose threads or device stayed with its parent.

#include <sys/wait.h>
#include <unistd.h>

#include "harness/devices.hpp"
#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

STRIDEFILL_BACKEND_SUITE(Fork);

/// Whether `check` returns true in a forked child. One that hangs is ended by an alarm.
bool holds_in_child(const std::function<bool()>& check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(check() ? 0 : 1);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

TEST_P(Fork, AChildsCallWorksOrThrowsAndNeverHangs) {
  constexpr std::size_t count = 200000;
  const Buffer<double> cells(queue, {count});
  Batch batch(queue);
  batch.fill(cells, 1);
  batch.run();
  queue.fence();
  const bool has_threads =
      is_device(GetParam()) || GetParam() == "openmp" || GetParam() == "threads";
  EXPECT_TRUE(holds_in_child([&] {
    if (!has_threads) {
      fill(queue, cells, 2);
      return contents(cells) == std::vector<double>(count, 2);
    }
    const auto throws = [](const std::function<void()>& call) {
      return static_cast<bool>(refuses(call, {"forked", "host backend"}, ErrorCode::unavailable));
    };
    double own = 0;
    fill(host_queue(), view(&own, {}), 3);
    return own == 3 && throws([&] { fill(queue, cells, 2); }) && throws([&] { batch.run(); }) &&
           throws([&] { queue.fence(); }) && throws([&] { contents(cells); }) &&
           (!is_built(GetParam()) || throws([&] { make_queue(GetParam()); }));
  }));
  fill(queue, cells, 4);
  EXPECT_EQ(contents(cells), std::vector<double>(count, 4));
}

}  // namespace
}  // namespace stridefill::test
