// What modules/queues.f90 has made, as the other procedures take it.

#include <stridefill/backends.hpp>

#include "handles.hpp"
#include "outcome.hpp"

namespace stridefill::fortran {

stridefill_queue& to_queue(QueueArgument queue) {
  if (queue == nullptr) {
    static stridefill_queue host{host_queue()};
    return host;
  }
  if (*queue == nullptr) refuse("queue", "is null; make it with sf_queue_create or its like");
  return **queue;
}

const Queue& to_real_queue(QueueArgument queue) {
  const stridefill_queue& handle = to_queue(queue);
  if (handle.dry_run) refuse("queue", "is a dry run");
  return handle.queue;
}

}  // namespace stridefill::fortran
