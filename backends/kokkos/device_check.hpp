/// \file
/// Which memory and which streams a GPU's instance accepts.
#pragma once

#include <type_traits>

#include "backends/kokkos/device_runtime.hpp"
#include "core/interface/message.hpp"
#include "core/launch/backend.hpp"

namespace stridefill::detail {

/// `Backend::locate` for the grid kernels on `space`.
///
/// It asks where the kernels run, not who else reaches the space's memory. With unified memory the
/// host reaches that too, and a raw device pointer is still good.
template <class Space>
Placement locate_for_space(const Backend& backend, const Space& space, const Memory& memory,
                           Argument argument) {
  using Runtime = DeviceRuntime<Space>;
  if (memory.kind == MemoryKind::device) {
    const int owner =
        memory.device >= 0
            ? memory.device
            : Runtime::unreachable_owner(
                  space, static_cast<const char*>(memory.handle) + memory.byte_offset);
    const int own = owner >= 0 ? Runtime::device_number(space) : -1;
    if (own >= 0 && own != owner) {
      refuse(argument.operation, "the ", argument.name, " is on GPU ", owner,
             ", but the queue is on GPU ", own, "; use a queue on a stream of GPU ", owner);
    }
  }
  constexpr bool on_host = std::is_same_v<typename Space::memory_space, Kokkos::HostSpace>;
  return locate_pointer(backend, on_host ? MemoryKind::host : MemoryKind::device, memory, argument);
}

/// An instance on the user's stream. Older versions of Kokkos take any stream to be of their own
/// GPU, so this checks the result.
template <class Space>
Space instance_on_stream(void* stream) {
  using Runtime = DeviceRuntime<Space>;
  if (const char* fault = Runtime::fault_of_stream(stream)) refuse("stream_queue", fault);
  const KeepCurrentDevice<Space> keep;
  const int wanted = Runtime::device_of_stream(stream);
  Space space = Runtime::instance_on(stream);
  if (wanted >= 0 && wanted != Runtime::device_number(space)) {
    refuse("stream_queue", "the stream is on GPU ", wanted, ", but this Kokkos can use only GPU ",
           Runtime::device_number(space), "; start Kokkos on the stream's GPU, or use Kokkos 4.3 ",
           "(CUDA) or 4.6 (HIP) or later");
  }
  return space;
}

}  // namespace stridefill::detail
