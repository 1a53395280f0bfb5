/// \file
/// The memory through which an exchange's messages pass.
#pragma once

#include <cstdint>
#include <memory>

#include "core/launch/backend.hpp"

namespace stridefill::mpi {

/// Memory for a queue's kernels, which on a device has a pinned twin on the host. Copies share it.
class MessageBuffer {
 public:
  enum class Use {
    sending,  ///< It starts as zeros, since the gaps between parcels travel too.
    receiving,
    kernels  ///< It has no twin, and MPI never sees it.
  };

  MessageBuffer() = default;
  /// On a device this waits for the queue.
  MessageBuffer(const Queue& queue, std::int64_t bytes, Use use);

  std::int64_t size() const noexcept { return storage_ != nullptr ? storage_->bytes : 0; }
  /// Replaces the memory if it has fewer bytes, or if a message that was given up still uses it.
  void reserve(const Queue& queue, std::int64_t bytes, Use use) {
    if (bytes > size() || storage_.use_count() > 1) replace(queue, bytes, use);
  }

  /// Where kernels find the byte at `offset`.
  Memory for_kernels(std::int64_t offset) const noexcept;
  /// The same as a pointer, for an MPI that takes the device's.
  unsigned char* on_device(std::int64_t offset) const noexcept;
  /// Where the host finds it.
  unsigned char* on_host(std::int64_t offset) const noexcept;
  std::shared_ptr<const void> owner() const noexcept { return storage_; }

  /// Each enqueues a transfer between the twins, if there are two.
  void enqueue_to_host(const Queue& queue, std::int64_t offset, std::int64_t bytes) const;
  void enqueue_to_kernels(const Queue& queue, std::int64_t offset, std::int64_t bytes) const;

 private:
  struct Storage {
    std::int64_t bytes;
    detail::Backend::Allocation for_kernels;
    detail::Backend::Allocation pinned;
  };

  void replace(const Queue& queue, std::int64_t bytes, Use use);
  bool has_twin() const noexcept {
    return storage_ != nullptr && storage_->pinned.owner != nullptr;
  }

  std::shared_ptr<const Storage> storage_;
};

}  // namespace stridefill::mpi
