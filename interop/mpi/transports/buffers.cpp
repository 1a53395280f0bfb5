#include "buffers.hpp"

#include <stridefill/stridefill.hpp>

#include "interop/mpi/calls.hpp"

namespace stridefill::mpi {
namespace {

unsigned char* pointer_to(const Memory& memory, std::int64_t offset) noexcept {
  return static_cast<unsigned char*>(memory.handle) + memory.byte_offset + offset;
}

}  // namespace

MessageBuffer::MessageBuffer(const Queue& queue, std::int64_t bytes, Use use) {
  if (bytes == 0) return;
  const auto size = static_cast<std::size_t>(bytes);
  const bool is_host = detail::runs_on_host(queue);
  Storage storage{bytes, {}, {}};
  if (is_host) {
    // Kokkos takes its memory along when it stops, and a dropped message may outlast that.
    storage.for_kernels = host_queue().backend()->allocate(size);
  } else if (use == Use::kernels) {
    storage.for_kernels = queue.backend()->allocate(size);
  } else {
    storage.for_kernels = queue.backend()->allocate_mappable(size);
    storage.pinned = queue.backend()->allocate_pinned(size);
  }
  if (use == Use::sending) {
    fill(queue, untyped_view(storage.for_kernels.memory, element_of<std::uint8_t>(), {bytes}), 0);
  }
  detail::wait_for(queue);
  storage_ = std::make_shared<const Storage>(std::move(storage));
}

void MessageBuffer::replace(const Queue& queue, std::int64_t bytes, Use use) {
  detail::wait_for(queue);
  storage_.reset();
  *this = MessageBuffer(queue, bytes, use);
}

Memory MessageBuffer::for_kernels(std::int64_t offset) const noexcept {
  if (storage_ == nullptr) return {};
  Memory memory = storage_->for_kernels.memory;
  memory.byte_offset += offset;
  return memory;
}

unsigned char* MessageBuffer::on_device(std::int64_t offset) const noexcept {
  return pointer_to(storage_->for_kernels.memory, offset);
}

unsigned char* MessageBuffer::on_host(std::int64_t offset) const noexcept {
  return has_twin() ? pointer_to(storage_->pinned.memory, offset) : on_device(offset);
}

void MessageBuffer::enqueue_to_host(const Queue& queue, std::int64_t offset,
                                    std::int64_t bytes) const {
  if (!has_twin() || bytes <= 0) return;
  queue.backend()->enqueue_download(on_host(offset), for_kernels(offset),
                                    static_cast<std::size_t>(bytes));
}

void MessageBuffer::enqueue_to_kernels(const Queue& queue, std::int64_t offset,
                                       std::int64_t bytes) const {
  if (!has_twin() || bytes <= 0) return;
  queue.backend()->enqueue_upload(for_kernels(offset), on_host(offset),
                                  static_cast<std::size_t>(bytes));
}

}  // namespace stridefill::mpi
