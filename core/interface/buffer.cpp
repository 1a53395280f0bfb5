#include <stridefill/buffer.hpp>

#include "core/interface/message.hpp"
#include "core/launch/backend.hpp"

namespace stridefill::detail {

Storage::Storage(const Queue& queue, const Element& element, const IndexList& extents)
    : queue_(queue), descriptor_(describe({}, element, extents, {})), size_(1) {
  queue_.backend()->check_running("Buffer");
  for (int i = 0; i < descriptor_.rank; ++i) size_ *= static_cast<std::size_t>(extents[i]);
  if (size_ == 0) return;
  Backend::Allocation allocation = queue_.backend()->allocate(size_ * element.size);
  descriptor_.memory = allocation.memory;
  owner_ = std::move(allocation.owner);
}

void Storage::check_transfer(const char* operation, const void* host, std::size_t count,
                             std::size_t first) const {
  queue_.backend()->check_running(operation);
  if (first > size_ || count > size_ - first) {
    refuse(operation, count, " elements from element ", first, " on do not fit a buffer of ",
           size_);
  }
  if (host == nullptr && count > 0) refuse(operation, "the host array is a null pointer");
}

Memory Storage::at(std::size_t element) const noexcept {
  Memory memory = descriptor_.memory;
  memory.byte_offset += static_cast<std::int64_t>(element * descriptor_.element.size);
  return memory;
}

void Storage::upload(const void* from, std::size_t count, std::size_t first) const {
  check_transfer("upload", from, count, first);
  if (count > 0) queue_.backend()->upload(at(first), from, count * descriptor_.element.size);
}

void Storage::download(void* to, std::size_t count, std::size_t first) const {
  check_transfer("download", to, count, first);
  if (count > 0) queue_.backend()->download(to, at(first), count * descriptor_.element.size);
}

}  // namespace stridefill::detail
