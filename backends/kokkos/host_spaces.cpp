// Serial and OpenMP: `parallel_for` over contiguous shares, each of which runs the host kernels.
#include "backends/host/host_backend.hpp"
#include "backends/kokkos/entry.hpp"
#include "backends/kokkos/family.hpp"
#include "backends/kokkos/labels.hpp"

namespace stridefill::detail {

template <class Space>
class KokkosHostBackend final : public HostBackend {
 public:
  explicit KokkosHostBackend(Instance<Space> instance) : instance_(std::move(instance)) {}

  const char* name() const override {
    return std::is_same_v<Space, SerialSpace> ? "serial" : "openmp";
  }
  void check_running(const char* operation) const override { instance_.check_running(operation); }
  void fence() override { (*instance_).fence(); }

  /// Public only because Kokkos names the functor's type.
  struct Shares {
    const HostWork& work;
    int count;
    void operator()(int share) const { work.run_share(share, count); }
  };

 private:
  int threads() const override { return concurrency_of(*instance_, 0); }

  void launch(const HostWork& work, const Operation* operation) override {
    if (!work.is_small()) {
      const int shares = threads();
      Kokkos::parallel_for(launch_label_of(operation),
                           Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>(*instance_, 0, shares,
                                                                              Kokkos::ChunkSize(1)),
                           Shares{work, shares});
    } else {
      // With no tool loaded these cost less than asking whether there is one.
      std::uint64_t kernel = 0;
      Kokkos::Tools::beginParallelFor(label_of(operation),
                                      Kokkos::Tools::Experimental::device_id(*instance_), &kernel);
      work.run_all();
      Kokkos::Tools::endParallelFor(kernel);
    }
  }

  Instance<Space> instance_;
};

template <class Space>
struct BackendFor {
  using type = KokkosHostBackend<Space>;
};

#ifdef KOKKOS_ENABLE_SERIAL
template struct STRIDEFILL_EXPORT KokkosEntry<SerialSpace>;
Queue serial_queue() { return default_instance_queue<SerialSpace>(); }
#endif

#ifdef KOKKOS_ENABLE_OPENMP
template struct STRIDEFILL_EXPORT KokkosEntry<OpenMPSpace>;
Queue openmp_queue() { return default_instance_queue<OpenMPSpace>(); }
#endif

}  // namespace stridefill::detail
