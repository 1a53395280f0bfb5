#include <stridefill/queue.hpp>

#include <utility>

#include "core/interface/message.hpp"
#include "core/interface/policy_check.hpp"
#include "core/launch/backend.hpp"

namespace stridefill {

Queue::Queue(std::shared_ptr<detail::Backend> backend) : backend_(std::move(backend)) {
  if (backend_ == nullptr) detail::refuse("Queue", "the backend is null");
  backend_->check_running("Queue");
  policy_ = backend_->default_policy();
}

void Queue::fence() const {
  detail::wait_for(*this);
  backend_->raise_index_report("fence");
}

std::string Queue::backend_name() const { return backend_->name(); }

std::string Queue::device_name() const {
  backend_->check_running("device_name");
  return backend_->device_name();
}

Queue Queue::with_policy(const Policy& policy) const {
  detail::check_policy("with_policy", policy);
  Queue queue = *this;
  queue.policy_ = policy;
  return queue;
}

Queue Queue::with_options(const QueueOptions& options) const {
  Queue queue = *this;
  queue.options_ = options;
  return queue;
}

void detail::QueueAdapter<Queue>::submit(const Queue& queue, const Call& call) {
  detail::submit(*queue.backend(), call, {queue.policy(), queue.options()});
}

}  // namespace stridefill
