#include "backends/kokkos/lifetime.hpp"

#include <list>
#include <mutex>
#include <sstream>

#include "backends/kokkos/device_runtime.hpp"
#include "backends/kokkos/family.hpp"

namespace stridefill::detail {
namespace {

/// What must not outlive Kokkos.
class Holdings : public std::enable_shared_from_this<Holdings> {
 public:
  std::shared_ptr<const void> hold(std::shared_ptr<const void> object) {
    std::unique_lock lock(mutex_);
    if (!hooked_) Kokkos::push_finalize_hook([self = shared_from_this()] { self->release_all(); });
    hooked_ = true;
    const auto place = objects_.insert(objects_.end(), std::move(object));
    lock.unlock();
    return {&*place, [self = shared_from_this(), place](const void*) { self->release(place); }};
  }

 private:
  using Objects = std::list<std::shared_ptr<const void>>;

  // Objects are destroyed outside the lock, since freeing one may wait for its device.
  void release(Objects::iterator place) {
    const KeepCurrentDevice<Kokkos::DefaultExecutionSpace> keep;
    Objects last;
    const std::lock_guard lock(mutex_);
    last.splice(last.end(), objects_, place);
  }

  void release_all() {
    Objects all;
    const std::lock_guard lock(mutex_);
    for (auto& object : objects_) all.push_back(std::move(object));
    hooked_ = false;
  }

  std::mutex mutex_;
  Objects objects_;
  bool hooked_ = false;
};

[[maybe_unused]] const KokkosForks watch;

}  // namespace

bool kokkos_is_running() { return Kokkos::is_initialized(); }

std::shared_ptr<const void> hold_until_finalize(std::shared_ptr<const void> object) {
  static const auto holdings = std::make_shared<Holdings>();
  return holdings->hold(std::move(object));
}

void refuse_stopped_kokkos(const char* operation) {
  fail(ErrorCode::unavailable, operation,
       "Kokkos is not running, or has stopped since this queue was made; make and use queues ",
       Term::while_kokkos_runs);
}

bool start_kokkos(int& argc, char** argv) {
  if (Kokkos::is_initialized()) return false;
  if (kokkos_has_stopped()) {
    fail(ErrorCode::unavailable, "ScopeGuard", "Kokkos has been finalised, and cannot start again");
  }
  Kokkos::initialize(argc, argv);
  return true;
}

void stop_kokkos() {
  // In a forked child, that would wait for threads that are not there.
  if (Kokkos::is_initialized() && !KokkosForks::has_lost_runtime()) Kokkos::finalize();
}

std::string describe_kokkos_build() {
  const std::string version = concatenate("Kokkos: ", KOKKOS_VERSION / 10000, ".",
                                          KOKKOS_VERSION / 100 % 100, ".", KOKKOS_VERSION % 100);
  if (!Kokkos::is_initialized()) return version + ", not running\n";
  std::ostringstream configuration;
  Kokkos::print_configuration(configuration);
  return version + "\n" + configuration.str();
}

}  // namespace stridefill::detail
