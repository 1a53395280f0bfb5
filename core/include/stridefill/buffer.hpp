/// \file
/// Memory on any queue's device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <type_traits>

#include <stridefill/adapter.hpp>
#include <stridefill/queue.hpp>

namespace stridefill {
namespace detail {

/// A `Buffer` with its type erased.
class STRIDEFILL_EXPORT Storage {
 public:
  Storage(const Queue& queue, const Element& element, const IndexList& extents);

  void upload(const void* from, std::size_t count, std::size_t first) const;
  void download(void* to, std::size_t count, std::size_t first) const;

  const Descriptor& descriptor() const noexcept { return descriptor_; }
  const std::shared_ptr<const void>& owner() const noexcept { return owner_; }
  std::size_t size() const noexcept { return size_; }

 private:
  void check_transfer(const char* operation, const void* host, std::size_t count,
                      std::size_t first) const;
  Memory at(std::size_t element) const noexcept;

  Queue queue_;
  Descriptor descriptor_;
  std::size_t size_ = 0;
  std::shared_ptr<const void> owner_;
};

}  // namespace detail

/// A row-major array in the memory of a queue's device, not initialised. Copies share the memory.
template <class T>
class Buffer {
 public:
  /// Allocates the array.
  /// \param queue A `Queue`, a Kokkos execution space instance or a `cl_command_queue`.
  /// \param extents The shape, of rank 0 to 8.
  /// \throws Error if an extent is negative, or the memory cannot be allocated.
  template <class Q>
  Buffer(const Q& queue, const IndexList& extents)
      : storage_(Queue(queue), element_of<T>(), extents) {}

  /// The whole array. The view shares the memory too.
  View<T, std::shared_ptr<const void>> view() const {
    return View<T, std::shared_ptr<const void>>(storage_.descriptor(), storage_.owner());
  }

  /// The number of elements.
  std::size_t size() const noexcept { return storage_.size(); }

  /// Copies contiguous host elements into the buffer. It comes after the queue's earlier work, and
  /// blocks until they have arrived. For strided arrays, see `stridefill::upload`.
  /// \param from The elements, in host memory.
  /// \param count How many to copy.
  /// \param first The element of the buffer that gets the first of them, in row-major order.
  /// \throws Error if they reach past the buffer's end, or `from` is null.
  void upload(const T* from, std::size_t count, std::size_t first = 0) const {
    storage_.upload(from, count, first);
  }

  /// Copies contiguous elements of the buffer to the host. It comes after the queue's earlier work,
  /// and blocks until they have arrived.
  /// \param to Room for the elements, in host memory.
  /// \param count How many to copy.
  /// \param first The first element of the buffer to copy, in row-major order.
  /// \throws Error if they reach past the buffer's end, or `to` is null.
  void download(T* to, std::size_t count, std::size_t first = 0) const {
    storage_.download(to, count, first);
  }

  /// Uploads all of a contiguous container, such as a `std::vector`, to the buffer's start.
  template <class Container>
  void upload(const Container& from) const {
    upload(std::data(from), std::size(from));
  }

  /// Downloads `to.size()` elements from the buffer's start. The container is not resized.
  template <class Container>
  void download(Container& to) const {
    download(std::data(to), std::size(to));
  }

 private:
  friend struct ArrayAdapter<Buffer>;
  detail::Storage storage_;
};

/// Makes a `Buffer` an array.
template <class T>
struct ArrayAdapter<Buffer<T>> {
  /// The whole buffer.
  static View<T> view(const Buffer<T>& buffer) { return View<T>(buffer.storage_.descriptor()); }
  /// What a batch keeps, so that the memory outlives it.
  static std::shared_ptr<const void> owner(const Buffer<T>& buffer) {
    return buffer.storage_.owner();
  }
};

}  // namespace stridefill
