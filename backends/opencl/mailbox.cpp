#include "backends/opencl/mailbox.hpp"

#include <iterator>
#include <utility>

#include "backends/opencl/status.hpp"

namespace stridefill::detail::opencl {
namespace {

/// Beyond so many mailboxes in a context, the idle ones are dropped, which releases their queues.
/// More would spare allocations in a program with many queues, and keep more dead ones alive.
constexpr std::size_t most_kept_mailboxes = 64;

Handle<cl_mem> create_word(cl_context context, cl_mem_flags flags, const char* operation) {
  std::uint64_t zero = 0;
  cl_int status = CL_SUCCESS;
  Handle<cl_mem> buffer(
      clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, sizeof zero, &zero, &status));
  check(status, operation, "create a buffer for reports of bad indices");
  return buffer;
}

}  // namespace

Mailbox::Mailbox(cl_context context, cl_command_queue queue, const char* operation)
    : on_device_(create_word(context, 0, operation)),
      pinned_(create_word(context, CL_MEM_ALLOC_HOST_PTR, operation)) {
  check(clRetainCommandQueue(queue), operation, "retain the command queue");
  queue_.reset(queue);
  cl_int status = CL_SUCCESS;
  cl_event mapping = nullptr;
  mapped_ = static_cast<std::uint64_t*>(
      clEnqueueMapBuffer(queue, pinned_.get(), CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0,
                         sizeof *mapped_, 0, nullptr, &mapping, &status));
  check(status, operation, "map a pinned buffer");
  mapping_.reset(mapping);
}

Mailbox::~Mailbox() {
  // The driver keeps a buffer until the commands that use it are done.
  cl_event last = reading_ != nullptr ? reading_.get() : mapping_.get();
  clEnqueueUnmapMemObject(queue_.get(), pinned_.get(), mapped_, 1, &last, nullptr);
  clFlush(queue_.get());
}

cl_uint Mailbox::epoch() {
  const std::lock_guard lock(mutex_);
  return reports_.epoch();
}

void Mailbox::read(const char* operation) {
  cl_event event = nullptr;
  check(clEnqueueReadBuffer(queue_.get(), on_device_.get(), CL_FALSE, 0, sizeof *mapped_, mapped_,
                            0, nullptr, &event),
        operation, "read the report of bad indices");
  reading_.reset(event);
  has_unread_launch_ = false;
}

bool Mailbox::collect(const char* operation) {
  if (reading_ == nullptr) return true;
  const auto status = query<cl_int>(operation, "describe an event", clGetEventInfo, reading_.get(),
                                    cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS});
  if (status > CL_COMPLETE) return false;
  reading_.reset();
  if (status == CL_COMPLETE && reports_.is_new(*mapped_)) pending_ = *mapped_;
  return true;
}

void Mailbox::after_launch(bool kernel_reports, const char* operation) {
  const std::lock_guard lock(mutex_);
  has_unread_launch_ = has_unread_launch_ || kernel_reports;
  if (has_unread_launch_ && collect(operation)) read(operation);
}

void Mailbox::before_fence() {
  const std::lock_guard lock(mutex_);
  collect("fence");
  if (has_unread_launch_) read("fence");
}

void Mailbox::post(std::uint64_t report) {
  const std::lock_guard lock(mutex_);
  pending_ = report;
}

void Mailbox::raise(const char* operation) {
  const std::lock_guard lock(mutex_);
  collect(operation);
  if (pending_ != 0) reports_.raise(std::exchange(pending_, 0), operation);
}

bool Mailbox::settle(const char* operation) {
  const std::lock_guard lock(mutex_);
  if (collect(operation)) {
    if (!has_unread_launch_) return pending_ == 0;
    read(operation);
  }
  check(clFlush(queue_.get()), operation, "flush the queue");
  return false;
}

std::shared_ptr<Mailbox> Mailboxes::find(cl_command_queue queue) {
  const std::lock_guard lock(mutex_);
  const auto found = boxes_.find(queue);
  return found != boxes_.end() ? found->second : nullptr;
}

std::shared_ptr<Mailbox> Mailboxes::open(cl_context context, cl_command_queue queue,
                                         const char* operation) {
  const std::lock_guard lock(mutex_);
  if (const auto found = boxes_.find(queue); found != boxes_.end()) return found->second;
  if (boxes_.size() >= most_kept_mailboxes) {
    for (auto box = boxes_.begin(); box != boxes_.end();) {
      const bool is_idle = box->second.use_count() == 1 && box->second->settle(operation);
      box = is_idle ? boxes_.erase(box) : std::next(box);
    }
  }
  return boxes_.emplace(queue, std::make_shared<Mailbox>(context, queue, operation)).first->second;
}

}  // namespace stridefill::detail::opencl
