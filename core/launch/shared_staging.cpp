#include "core/launch/shared_staging.hpp"

#include <map>

namespace stridefill::detail {
namespace {

struct Stagings {
  std::mutex mutex;
  std::map<int, Backend::Staging> by_device;
};

Stagings& stagings() {
  // Never destroyed: a runtime may stop after the static objects have gone.
  static auto* const instance = new Stagings;
  return *instance;
}

void free_all() {
  const std::lock_guard lock(stagings().mutex);
  stagings().by_device.clear();
}

}  // namespace

Backend::Staging& shared_staging(int device, void (*call_at_the_end)(void (*free_all)())) {
  const std::lock_guard lock(stagings().mutex);
  if (stagings().by_device.empty()) call_at_the_end(free_all);
  return stagings().by_device[device];
}

}  // namespace stridefill::detail
