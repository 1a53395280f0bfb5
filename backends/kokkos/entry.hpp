#pragma once

#include "backends/kokkos/lifetime.hpp"
#include "core/launch/backend.hpp"

namespace stridefill::detail {

/// Specialised with the `type` of backend that serves the space. An instantiation of `KokkosEntry`
/// repeats STRIDEFILL_EXPORT, or it would be as hidden as the space is.
template <class Space>
struct BackendFor;

template <class Space>
void KokkosEntry<Space>::submit(const Space& space, const Call& call) {
  check_kokkos_running<Space>(name_of(call.operation));
  typename BackendFor<Space>::type backend(Instance<Space>::borrow(space));
  detail::submit(backend, call, backend.default_policy());
}

template <class Space>
Queue KokkosEntry<Space>::wrap(const Space& space) {
  return Queue(std::shared_ptr<Backend>(
      std::make_shared<typename BackendFor<Space>::type>(Instance<Space>::copy(space))));
}

/// A queue on the space's default instance.
template <class Space>
Queue default_instance_queue() {
  check_kokkos_running<Space>("make_queue");
  return KokkosEntry<Space>::wrap(Space());
}

}  // namespace stridefill::detail
