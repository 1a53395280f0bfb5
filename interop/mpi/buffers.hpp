/// \file
/// The memory through which an exchange's messages pass.
#pragma once

#include <cstdint>

#include <stridefill/queue.hpp>

#include "core/launch/backend.hpp"

namespace stridefill::mpi {

/// Holds all the messages of one direction. Kernels and MPI use the same memory if MPI can reach
/// the device's. If not, MPI has a pinned copy on the host. Copies share the memory.
class MessageBuffer {
 public:
  MessageBuffer() = default;
  MessageBuffer(const Queue& queue, std::int64_t bytes, bool gpu_aware);

  /// Where kernels find the byte at `offset`.
  Memory for_kernels(std::int64_t offset) const noexcept;
  /// Where MPI finds it.
  void* for_mpi(std::int64_t offset) const noexcept;

  /// Each enqueues a transfer of the first `bytes`, if MPI has a copy of its own.
  void enqueue_to_mpi(const Queue& queue, std::int64_t bytes) const;
  void enqueue_to_kernels(const Queue& queue, std::int64_t bytes) const;

 private:
  bool is_staged() const noexcept { return pinned_.owner != nullptr; }

  detail::Backend::Allocation on_device_;
  detail::Backend::Allocation pinned_;
};

struct Buffers {
  MessageBuffer outgoing;
  MessageBuffer incoming;
};

}  // namespace stridefill::mpi
