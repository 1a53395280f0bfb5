#include "buffers.hpp"

#include <stridefill/operations.hpp>

namespace stridefill::mpi {
namespace {

bool mpi_reaches(MemoryKind kind, bool gpu_aware) noexcept {
  switch (kind) {
    case MemoryKind::host:
      return true;
    case MemoryKind::device:
    case MemoryKind::shared:
      return gpu_aware;
    case MemoryKind::opencl:
      return false;
  }
  return false;
}

}  // namespace

MessageBuffer::MessageBuffer(const Queue& queue, std::int64_t bytes, bool gpu_aware) {
  if (bytes == 0) return;
  const auto size = static_cast<std::size_t>(bytes);
  on_device_ = queue.backend()->allocate(size);
  if (!mpi_reaches(on_device_.memory.kind, gpu_aware)) {
    pinned_ = queue.backend()->allocate_pinned(size);
  }
  // The gaps between parcels travel too, and should not carry whatever the memory held before.
  fill(queue, untyped_view(on_device_.memory, element_of<std::uint8_t>(), {bytes}), 0);
}

Memory MessageBuffer::for_kernels(std::int64_t offset) const noexcept {
  Memory memory = on_device_.memory;
  memory.byte_offset += offset;
  return memory;
}

void* MessageBuffer::for_mpi(std::int64_t offset) const noexcept {
  const Memory& memory = is_staged() ? pinned_.memory : on_device_.memory;
  return static_cast<char*>(memory.handle) + memory.byte_offset + offset;
}

void MessageBuffer::enqueue_to_mpi(const Queue& queue, std::int64_t bytes) const {
  if (!is_staged() || bytes == 0) return;
  queue.backend()->enqueue_download(for_mpi(0), for_kernels(0), static_cast<std::size_t>(bytes));
}

void MessageBuffer::enqueue_to_kernels(const Queue& queue, std::int64_t bytes) const {
  if (!is_staged() || bytes == 0) return;
  queue.backend()->enqueue_upload(for_kernels(0), for_mpi(0), static_cast<std::size_t>(bytes));
}

}  // namespace stridefill::mpi
