/// \file
/// Lets the compiled library use an execution space whose type it has never seen.
#pragma once

#include <Kokkos_Core.hpp>

#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include <stridefill/detail/kokkos_compatibility.hpp>
#include <stridefill/export.hpp>

namespace stridefill::detail {

template <class Space>
struct ReachesHostMemory
    : std::bool_constant<Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible> {};

/// Whether the host kernels can run on this space: the host reaches its memory, and it the host's.
template <class Space, class Memory = typename Space::memory_space>
struct RunsOnHost
    : std::conjunction<
          std::bool_constant<Kokkos::SpaceAccessibility<Kokkos::HostSpace, Memory>::accessible>,
          ReachesHostMemory<Space>> {};

/// A functor for `parallel_for`, with the type of its work erased.
struct HostTasks {
  void (*run)(const void* work, int task, int count);
  const void* work;
  int count;

  void operator()(int task) const { run(work, task, count); }
};

/// Runs each task once, on the threads of `space`.
template <class Space>
void launch_host_tasks(const Space& space, const std::string& label, const HostTasks& tasks) {
  using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>;
  Kokkos::parallel_for(label, Range(space, 0, tasks.count, Kokkos::ChunkSize(1)), tasks);
}

/// An instance of any execution space that runs on the host, with its type erased.
class STRIDEFILL_EXPORT AnyHostSpace {
 public:
  /// Refers to `space`, which must outlive the result.
  template <class Space>
  static AnyHostSpace borrow(const Space& space) noexcept {
    return AnyHostSpace(&space, nullptr);
  }

  /// Holds a copy of `space`.
  template <class Space>
  static AnyHostSpace copy(const Space& space) {
    const auto owner = std::make_shared<const Space>(space);
    return AnyHostSpace(owner.get(), owner);
  }

  const char* name() const noexcept { return name_; }
  int concurrency() const { return concurrency_(instance_); }
  void fence() const { fence_(instance_); }

  /// Returns when the tasks are done, even if the space is asynchronous, as HPX is: they point
  /// into the caller's stack.
  friend void launch_host_tasks(const AnyHostSpace& space, const std::string& label,
                                const HostTasks& tasks) {
    space.launch_(space.instance_, label, tasks);
    space.fence();
  }

 private:
  template <class Space>
  AnyHostSpace(const Space* instance, std::shared_ptr<const void> owner) noexcept
      : instance_(instance),
        owner_(std::move(owner)),
        name_(instance->name()),
        concurrency_([](const void* space) {
          return static_cast<int>(concurrency_of(*static_cast<const Space*>(space), 0));
        }),
        fence_([](const void* space) { static_cast<const Space*>(space)->fence(); }),
        launch_([](const void* space, const std::string& label, const HostTasks& tasks) {
          launch_host_tasks(*static_cast<const Space*>(space), label, tasks);
        }) {}

  const void* instance_;
  std::shared_ptr<const void> owner_;
  const char* name_;
  int (*concurrency_)(const void*);
  void (*fence_)(const void*);
  void (*launch_)(const void*, const std::string&, const HostTasks&);
};

}  // namespace stridefill::detail
