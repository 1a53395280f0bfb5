#pragma once

#include <stridefill/detail/call.hpp>
#include <stridefill/queue.hpp>

namespace stridefill::detail {

/// Hands a call to a queue of any type, which must be able to reach `Arrays`.
template <class... Arrays, class Q>
void submit_on(Q& queue, const Call& call) {
  using Adapter = QueueAdapter<Plain<Q>>;
  static_assert((Adapter::template reaches<OwnerOf<Arrays>> && ...),
                "stridefill: the execution space cannot reach an array's memory space");
  Adapter::submit(queue, call);
}

}  // namespace stridefill::detail
