#include "core/launch/backend.hpp"

#include "core/interface/message.hpp"

namespace stridefill::detail {

Backend::Staging& Backend::staging() {
  fail(ErrorCode::unavailable, "upload", "the ", name(), " backend has no staging");
}

void Backend::upload(const Memory& to, const void* from, std::size_t bytes) {
  enqueue_upload(to, from, bytes);
  fence();
}

void Backend::download(void* to, const Memory& from, std::size_t bytes) {
  enqueue_download(to, from, bytes);
  fence();
}

Placement locate_pointer(const Backend& backend, MemoryKind own, const Memory& memory,
                         Argument argument) {
  if (memory.kind != own && memory.kind != MemoryKind::shared) {
    refuse_memory(backend, memory.kind, argument);
  }
  // The top byte is at most a tag. Without it, sums of addresses and offsets cannot overflow.
  constexpr std::int64_t address_space = std::int64_t{1} << 56;
  return {nullptr, reinterpret_cast<std::intptr_t>(memory.handle) & (address_space - 1),
          address_space};
}

void refuse_memory(const Backend& backend, MemoryKind kind, Argument argument) {
  const char* what = "memory of an unknown kind";
  if (kind == MemoryKind::host) what = "host memory";
  if (kind == MemoryKind::device) what = "CUDA or HIP device memory";
  if (kind == MemoryKind::shared) what = "managed or pinned memory";
  if (kind == MemoryKind::opencl) what = "an OpenCL buffer";
  refuse(argument.operation, "the ", argument.name, " is in ", what, ", which a queue of the ",
         backend.name(), " backend cannot reach; use a queue for that memory, or ",
         Term::use_a_buffer);
}

}  // namespace stridefill::detail
