// An execution space that the library was not built for.

#include <stridefill/kokkos.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace own {

/// An asynchronous space, like HPX: its kernels run only when it is fenced.
struct Lazy {
  using execution_space = Lazy;
  using memory_space = Kokkos::HostSpace;
  using device_type = Kokkos::Device<Lazy, Kokkos::HostSpace>;
  using array_layout = Kokkos::LayoutRight;
  using size_type = memory_space::size_type;
  using index_type = std::ptrdiff_t;
  using scratch_memory_space = Kokkos::ScratchMemorySpace<Lazy>;

  struct State {
    std::vector<std::function<void()>> waiting;
    int iterations = 0;
  };
  std::shared_ptr<State> state = std::make_shared<State>();

  static const char* name() { return "Lazy"; }
  static int concurrency() { return 3; }
  std::uint32_t impl_instance_id() const { return 1; }
  void fence(const std::string& /*label*/ = "") const {
    for (const auto& kernel : std::exchange(state->waiting, {})) kernel();
  }
};

}  // namespace own

namespace Kokkos::Tools::Experimental {
template <>
struct DeviceTypeTraits<own::Lazy> {
  static constexpr DeviceType id = DeviceType::Unknown;
  static int device_id(const own::Lazy& /*space*/) { return 0; }
};
}  // namespace Kokkos::Tools::Experimental

namespace Kokkos::Impl {
template <class Functor, class... Traits>
class ParallelFor<Functor, RangePolicy<Traits...>, own::Lazy> {
 public:
  ParallelFor(const Functor& functor, const RangePolicy<Traits...>& policy)
      : functor_(functor), policy_(policy) {}

  void execute() const {
    own::Lazy::State& state = *policy_.space().state;
    state.iterations += static_cast<int>(policy_.end() - policy_.begin());
    state.waiting.emplace_back([functor = functor_, begin = policy_.begin(), end = policy_.end()] {
      for (auto i = begin; i < end; ++i) functor(i);
    });
  }

 private:
  Functor functor_;
  RangePolicy<Traits...> policy_;
};
}  // namespace Kokkos::Impl

namespace stridefill::test {
namespace {

using Ints = std::vector<int>;

TEST(AUsersOwnSpace, RunsALargeCallOnAllItsThreads) {
  const own::Lazy space;
  const Kokkos::View<int**, Kokkos::HostSpace> array("array", 1000, 1000);
  fill(space, Kokkos::subview(array, Kokkos::ALL, std::make_pair(1, 1000)), 7);
  EXPECT_EQ(space.state->iterations, 3);
  EXPECT_EQ(std::count(array.data(), array.data() + array.size(), 7), 999000);
  EXPECT_EQ(array(999, 0), 0);
}

TEST(AUsersOwnSpace, OrdersASmallCallAfterItsEarlierKernels) {
  const own::Lazy space;
  Ints array(4, 0);
  Kokkos::parallel_for(Kokkos::RangePolicy<own::Lazy, Kokkos::IndexType<int>>(space, 0, 4),
                       [data = array.data()](int i) { data[i] = 1; });
  fill(space, view(array.data(), {2}), 2);
  space.fence();
  EXPECT_EQ(array, (Ints{2, 2, 1, 1}));
}

TEST(AUsersOwnSpace, MakesAQueueThatKeepsItAlive) {
  const Queue queue(own::Lazy{});
  EXPECT_EQ(queue.backend_name(), "Lazy");
  const Buffer<int> matrix(queue, {2, 2});
  Batch batch(queue);
  batch.set_identity(matrix);
  batch.run();
  Ints found(4);
  matrix.download(found);
  EXPECT_EQ(found, (Ints{1, 0, 0, 1}));
}

}  // namespace
}  // namespace stridefill::test
