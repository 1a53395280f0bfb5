// Reports of an index out of range, on raw command queues.

#include "own_context.hpp"

namespace stridefill::test {
namespace {

class OpenClReports : public OpenClTest {
 protected:
  Owned<cl_command_queue> another_queue(const Own& own) const {
    return {clCreateCommandQueue(own.context.get(), device(), 0, nullptr), clReleaseCommandQueue};
  }

  static testing::AssertionResult reports(const std::function<void()>& call) {
    return refuses(call, {"index 2,", "skipping(indices)"}, ErrorCode::device);
  }
};
INSTANTIATE_TEST_SUITE_P(, OpenClReports, testing::Values("opencl"), name_of_backend);

/// A table of two cells, and a list of one index each that is in range and that is not.
struct Arrays {
  explicit Arrays(const Own& own) : cells(own.buffer({0, 0})), lists(own.buffer({1, 2})) {}

  Owned<cl_mem> cells;
  Owned<cl_mem> lists;
  View<int> table = opencl_view<int>(cells.get(), {2});
  View<int> good = opencl_view<int>(lists.get(), {1});
  View<int> bad = opencl_view<int>(lists.get(), {1}, {}, 1);
};

TEST_P(OpenClReports, ReachTheirOwnQueueHoweverThatIsPassedAndNoOtherOfItsContext) {
  const auto order = device_info<cl_command_queue_properties>(CL_DEVICE_QUEUE_PROPERTIES) &
                     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  const Own own(device(), order);
  const Arrays a(own);
  cl_command_queue raw = own.queue.get();
  const auto other = another_queue(own);
  const std::function<void()> finders[] = {[&] { Queue(raw).fence(); },
                                           [&] { fill_indexed(raw, a.table, a.good, 1); }};
  for (const auto& find : finders) {
    fill_indexed(raw, a.table, a.bad, 1);
    clFinish(raw);
    EXPECT_NO_THROW(fill_indexed(other.get(), a.table, a.good, 1));
    EXPECT_NO_THROW(Queue(other.get()).fence());
    EXPECT_TRUE(reports(find));
    EXPECT_NO_THROW(find());
    clFinish(raw);
  }
}

TEST_P(OpenClReports, AreNotWaitedForAndAreNotLostBehindAReadInFlight) {
  const Own own(device());
  const Arrays a(own);
  const Queue kept(own.queue.get());
  const Owned<cl_event> gate(clCreateUserEvent(own.context.get(), nullptr), clReleaseEvent);
  opencl_wait_for(kept, {gate.get()});
  fill_indexed(kept, a.table, a.good, 1);
  driver.buffers_and_writes = driver.waits = 0;
  fill_indexed(kept, a.table, a.bad, 1);
  fill_indexed(kept, a.table, a.good, 2);
  EXPECT_EQ(driver.buffers_and_writes, 0);
  EXPECT_EQ(driver.waits, 0);
  clSetUserEventStatus(gate.get(), CL_COMPLETE);
  clFinish(own.queue.get());
  EXPECT_TRUE(reports([&] {
    for (int call = 0; call < 2; ++call) {
      fill_indexed(kept, a.table, skipping(a.good), 2);
      clFinish(own.queue.get());
    }
  }));
  EXPECT_NO_THROW(kept.fence());
  EXPECT_EQ(own.read(a.cells, 2), (Ints{0, 2}));
}

TEST_P(OpenClReports, OutlastManyOtherQueuesAndPassToNoneOfThem) {
  const Own own(device());
  const Arrays a(own);
  fill_indexed(own.queue.get(), a.table, a.bad, 1);
  clFinish(own.queue.get());
  for (int i = 0; i < 200; ++i) {
    const auto passing = another_queue(own);
    ASSERT_NO_THROW(fill_indexed(passing.get(), a.table, i % 20 == 0 ? a.bad : a.good, 1));
    clFinish(passing.get());
  }
  EXPECT_TRUE(reports([&] { Queue(own.queue.get()).fence(); }));
}

TEST_P(OpenClReports, ComeFromTheHostFallbackToo) {
  const Own own(device());
  const Arrays a(own);
  const Queue broken = Queue(own.queue.get()).with_options({true, "-no-such-option"});
  fill_indexed(broken, a.table, opencl_view<int>(a.lists.get(), {2}), 5);
  EXPECT_EQ(own.read(a.cells, 2), (Ints{0, 5}));
  EXPECT_TRUE(reports([&] { broken.fence(); }));
  EXPECT_NO_THROW(broken.fence());
}

}  // namespace
}  // namespace stridefill::test
