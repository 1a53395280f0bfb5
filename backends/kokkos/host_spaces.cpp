// The spaces that run on the host: `parallel_for` over contiguous shares, each of which runs the
// host kernels.
#include <exception>
#include <mutex>

#include "backends/host/host_backend.hpp"
#include "backends/kokkos/entry.hpp"
#include "backends/kokkos/family.hpp"
#include "backends/kokkos/labels.hpp"

namespace stridefill::detail {

template <class Space>
class KokkosHostBackend final : public HostBackend {
 public:
  explicit KokkosHostBackend(Instance<Space> instance)
      : instance_(std::move(instance)), name_(name_of_backend(*instance_)) {}

  const char* name() const override { return name_; }
  void check_running(const char* operation) const override { instance_.check_running(operation); }
  void fence() override { fence_without_allocating(*instance_, 0); }

 private:
  /// Whether small work can skip `parallel_for` and still keep its place among the instance's
  /// kernels. Of a space that the library does not know, it cannot be said.
  static constexpr bool can_run_inline =
      is_built_in_space<Space> && (!kernels_take_turns<Space> || has_instance_mutex<Space>);

  static const char* name_of_backend(const Space& space) noexcept {
    if (std::is_same_v<Space, SerialSpace>) return "serial";
    if (std::is_same_v<Space, OpenMPSpace>) return "openmp";
    if (std::is_same_v<Space, ThreadsSpace>) return "threads";
    return space.name();
  }

  int threads() const override { return concurrency_of(*instance_, 0); }

  void launch(const HostWork& work, const Operation* operation) override {
    if constexpr (can_run_inline) {
      if (work.is_small()) return run_inline(work, operation);
    }
    if constexpr (std::is_same_v<Space, OpenMPSpace>) {
      if (is_in_last_parallel_region()) return run_inline(work, operation);
    }
    const auto run_share = [](const void* all, int share, int shares) {
      static_cast<const HostWork*>(all)->run_share(share, shares);
    };
    try {
      launch_host_tasks(*instance_, launch_label_of(operation),
                        HostTasks{run_share, &work, work.is_small() ? 1 : threads()});
    } catch (const std::exception& error) {
      fail(ErrorCode::device, operation != nullptr ? name_of(*operation) : "Batch",
           "the launch failed: ", error.what());
    }
  }

  /// Does what `parallel_for` would, but wakes no other thread.
  void run_inline(const HostWork& work, const Operation* operation) {
    // With no tool loaded these cost less than asking whether there is one.
    std::uint64_t kernel = 0;
    Kokkos::Tools::beginParallelFor(label_of(operation),
                                    Kokkos::Tools::Experimental::device_id(*instance_), &kernel);
    if constexpr (kernels_take_turns<Space> && has_instance_mutex<Space>) {
      const std::lock_guard turn(instance_mutex_of(*instance_));
      work.run_all();
    } else {
      work.run_all();
    }
    Kokkos::Tools::endParallelFor(kernel);
  }

  Instance<Space> instance_;
  const char* name_;
};

template <class Space>
struct BackendFor {
  using type = KokkosHostBackend<Space>;
};

template struct KokkosEntry<AnyHostSpace>;

#ifdef KOKKOS_ENABLE_SERIAL
template struct STRIDEFILL_EXPORT KokkosEntry<SerialSpace>;
Queue serial_queue() { return default_instance_queue<SerialSpace>(); }
#endif

#ifdef KOKKOS_ENABLE_OPENMP
template struct STRIDEFILL_EXPORT KokkosEntry<OpenMPSpace>;
Queue openmp_queue() { return default_instance_queue<OpenMPSpace>(); }
#endif

#ifdef KOKKOS_ENABLE_THREADS
template struct STRIDEFILL_EXPORT KokkosEntry<ThreadsSpace>;
Queue threads_queue() { return default_instance_queue<ThreadsSpace>(); }
#endif

}  // namespace stridefill::detail
