#pragma once

#include <cstddef>
#include <cstdint>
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
  /// Takes what an operation takes as its queue.
  template <class Q>
  Buffer(const Q& queue, const IndexList& extents)
      : storage_(Queue(queue), element_of<T>(), extents) {}

  /// The whole array. The view shares the memory too.
  View<T, std::shared_ptr<const void>> view() const {
    return View<T, std::shared_ptr<const void>>(storage_.descriptor(), storage_.owner());
  }

  /// The number of elements.
  std::size_t size() const noexcept { return storage_.size(); }

  /// Copies `count` host elements in, from element `first` on, after the queue's earlier work.
  /// Blocks until they have arrived.
  void upload(const T* from, std::size_t count, std::size_t first = 0) const {
    storage_.upload(from, count, first);
  }

  /// Copies `count` elements out to the host, likewise.
  void download(T* to, std::size_t count, std::size_t first = 0) const {
    storage_.download(to, count, first);
  }

  /// The same for a contiguous container, which gives the count.
  template <class Container>
  void upload(const Container& from) const {
    upload(from.data(), from.size());
  }
  template <class Container>
  void download(Container& to) const {
    download(to.data(), to.size());
  }

 private:
  friend struct ArrayAdapter<Buffer>;
  detail::Storage storage_;
};

template <class T>
struct ArrayAdapter<Buffer<T>> {
  static View<T> view(const Buffer<T>& buffer) { return View<T>(buffer.storage_.descriptor()); }
  static std::shared_ptr<const void> owner(const Buffer<T>& buffer) {
    return buffer.storage_.owner();
  }
};

}  // namespace stridefill
