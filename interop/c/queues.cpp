#include <mutex>
#include <string>

#include <stridefill.h>
#include <stridefill/stridefill.hpp>

#include "handles.hpp"

namespace sf = stridefill;
using sf::c::create;
using sf::c::guarded;
using sf::c::required;

namespace {

struct Lifetime {
  std::mutex mutex;
  int depth = 0;
  /// Never destroyed at exit, when the device's runtime may be gone.
  sf::ScopeGuard* guard = nullptr;
};

Lifetime& lifetime() {
  static Lifetime instance;
  return instance;
}

}  // namespace

const char* stridefill_version() { return sf::version(); }

stridefill_status stridefill_environment_report(const char** text) {
  return guarded("environment_report", [&] {
    const char*& result = required("text", text);
    thread_local std::string report;
    report = sf::environment_report();
    result = report.c_str();
  });
}

stridefill_status stridefill_initialize() {
  return guarded("initialize", [] {
    const std::lock_guard lock(lifetime().mutex);
    if (lifetime().depth == 0) lifetime().guard = new sf::ScopeGuard();
    ++lifetime().depth;
  });
}

stridefill_status stridefill_finalize() {
  return guarded("finalize", [] {
    const std::lock_guard lock(lifetime().mutex);
    if (lifetime().depth == 0) throw sf::c::BadArgument("no call of initialize is left to undo");
    if (--lifetime().depth == 0) delete lifetime().guard;
  });
}

stridefill_status stridefill_queue_create(const char* backend, stridefill_queue** queue) {
  return create("queue_create", queue, [&] {
    return stridefill_queue{backend == nullptr ? sf::default_queue() : sf::make_queue(backend)};
  });
}

stridefill_status stridefill_queue_from_stream(void* stream, stridefill_queue** queue) {
  return create("queue_from_stream", queue,
                [&] { return stridefill_queue{sf::stream_queue(stream)}; });
}

stridefill_status stridefill_queue_from_opencl(void* command_queue, stridefill_queue** queue) {
  return create("queue_from_opencl", queue, [&]() -> stridefill_queue {
    if (command_queue == nullptr) throw sf::c::BadArgument("command_queue is null");
    return {sf::detail::opencl_handle_queue(command_queue)};
  });
}

stridefill_status stridefill_queue_fence(const stridefill_queue* queue) {
  return guarded("queue_fence", [&] { required("queue", queue).queue.fence(); });
}

void stridefill_queue_destroy(stridefill_queue* queue) { delete queue; }

stridefill_status stridefill_dry_run_create(const stridefill_queue* queue,
                                            stridefill_queue** dry_run) {
  return create("dry_run_create", dry_run, [&] {
    const sf::Queue& real = required("queue", queue).queue;
    return stridefill_queue{real, sf::DryRun(real)};
  });
}

stridefill_status stridefill_dry_run_text(const stridefill_queue* dry_run, const char** text) {
  return guarded("dry_run_text", [&] {
    const std::optional<sf::DryRun>& plan = required("dry_run", dry_run).dry_run;
    if (!plan) throw sf::c::BadArgument("the queue was not made by stridefill_dry_run_create");
    required("text", text) = plan->text().c_str();
  });
}
