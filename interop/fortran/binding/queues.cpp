// The procedures of modules/queues.f90. They are the C interface's, whose queues they share.

#include <string>

#include <stridefill/backends.hpp>

#include "handles.hpp"
#include "options.hpp"

namespace stridefill::fortran {
namespace {

/// Runs `call`, which returns a status of the C interface, and reports that.
template <class Call>
void through_c(const char* operation, Argument stat, Argument errmsg, const Call& call) noexcept {
  if (stat != nullptr) check_reporters(operation, stat, errmsg);
  try {
    const stridefill_status status = call();
    report(status, stridefill_last_error(), stat, errmsg);
  } catch (...) {
    report_exception(operation, stat, errmsg);
  }
}

}  // namespace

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

extern "C" {

STRIDEFILL_API void stridefill_fortran_initialize(Argument stat, Argument errmsg) {
  through_c("initialize", stat, errmsg, stridefill_initialize);
}

STRIDEFILL_API void stridefill_fortran_finalize(Argument stat, Argument errmsg) {
  through_c("finalize", stat, errmsg, stridefill_finalize);
}

STRIDEFILL_API void stridefill_fortran_queue_create(stridefill_queue** queue, Argument backend,
                                                    Argument stat, Argument errmsg) {
  *queue = nullptr;
  through_c("queue_create", stat, errmsg, [&] {
    if (backend == nullptr) return stridefill_queue_create(nullptr, queue);
    const Operand text = to_text("backend", *backend);
    std::string name(text.address(), text.address() + text.type.element.size);
    name.erase(name.find_last_not_of(' ') + 1);
    return stridefill_queue_create(name.c_str(), queue);
  });
}

STRIDEFILL_API void stridefill_fortran_queue_from_stream(stridefill_queue** queue, void* stream,
                                                         Argument stat, Argument errmsg) {
  through_c("queue_from_stream", stat, errmsg,
            [&] { return stridefill_queue_from_stream(stream, queue); });
}

STRIDEFILL_API void stridefill_fortran_queue_from_opencl(stridefill_queue** queue,
                                                         void* command_queue, Argument stat,
                                                         Argument errmsg) {
  through_c("queue_from_opencl", stat, errmsg,
            [&] { return stridefill_queue_from_opencl(command_queue, queue); });
}

STRIDEFILL_API void stridefill_fortran_queue_fence(QueueArgument queue, Argument stat,
                                                   Argument errmsg) {
  through_c("queue_fence", stat, errmsg, [&] { return stridefill_queue_fence(*queue); });
}

STRIDEFILL_API void stridefill_fortran_queue_destroy(stridefill_queue** queue) {
  stridefill_queue_destroy(*queue);
  *queue = nullptr;
}

}  // extern "C"
}  // namespace stridefill::fortran
