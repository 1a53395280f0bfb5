// What a Kokkos user writes today, and the limit on Kokkos's execution spaces.

#include <cstdint>
#include <cstring>
#include <memory>

#include "kokkos_loops.hpp"
#include "plain_write.hpp"

namespace perf {

// These are outside the unnamed namespace, where nvcc could not launch them.

template <class Word, int Channels>
struct Pixel {
  Word channels[Channels];
};

template <class T>
struct FillBody {
  KOKKOS_INLINE_FUNCTION void operator()(Index at, Index /*mask_at*/, Index /*source_at*/) const {
    destination[at] = value;
  }
  T* destination;
  T value;
};

template <class T>
struct MaskedFillBody {
  KOKKOS_INLINE_FUNCTION void operator()(Index at, Index mask_at, Index /*source_at*/) const {
    if (mask[mask_at] != 0) destination[at] = value;
  }
  T* destination;
  const std::uint8_t* mask;
  T value;
};

template <class T>
struct MaskedCopyBody {
  KOKKOS_INLINE_FUNCTION void operator()(Index at, Index mask_at, Index source_at) const {
    if (mask[mask_at] != 0) destination[at] = source[source_at];
  }
  T* destination;
  const std::uint8_t* mask;
  const T* source;
};

template <class T>
struct IdentityBody {
  KOKKOS_INLINE_FUNCTION void operator()(Index at, Index diagonal, Index /*source_at*/) const {
    if (diagonal >= lowest_diagonal) destination[at] = diagonal == 0 ? one : T{};
  }
  T* destination;
  T one;
  Index lowest_diagonal;
};

/// A thread's share of a plain write.
struct PlainShare {
  void operator()(Index share) const {
    const Index begin = size * share / shares;
    const Index end = size * (share + 1) / shares;
    write.function(first + begin, value, static_cast<std::size_t>(end - begin));
  }
  PlainWrite write;
  unsigned char* first;
  unsigned char value;
  Index size;
  Index shares;
};

namespace {

/// Calls `visit` with an element of `size` bytes. Peers only move bits, so that is type enough.
template <class Visit>
void with_element(Index size, const Visit& visit) {
  if (size == 1) visit(std::uint8_t{});
  if (size == 2) visit(std::uint16_t{});
  if (size == 3) visit(Pixel<std::uint8_t, 3>{});
  if (size == 4) visit(std::uint32_t{});
  if (size == 6) visit(Pixel<std::uint16_t, 3>{});
  if (size == 8) visit(std::uint64_t{});
  if (size == 12) visit(Pixel<std::uint32_t, 3>{});
  if (size == 16) visit(Pixel<std::uint64_t, 2>{});
  if (size == 24) visit(Pixel<std::uint64_t, 3>{});
  if (size == 32) visit(Pixel<std::uint64_t, 4>{});
}

template <class T>
T from_bytes(const Bytes& bytes) {
  T value;
  std::memcpy(&value, bytes.data(), sizeof(T));
  return value;
}

template <class T, class Space>
Work lambda_work(const Space& space, const Case& c, const Handles& handles) {
  auto* const destination = static_cast<T*>(handles.destination);
  const auto* const mask = static_cast<const std::uint8_t*>(handles.mask);
  const auto value = from_bytes<T>(fill_element(c.array));
  switch (c.operation) {
    case Operation::masked_fill:
      return loop_over(space, c, MaskedFillBody<T>{destination, mask, value});
    case Operation::masked_copy:
      return loop_over(space, c,
                       MaskedCopyBody<T>{destination, mask, static_cast<const T*>(handles.source)});
    case Operation::set_identity:
      return loop_over(space, c,
                       IdentityBody<T>{destination, from_bytes<T>(uniform_element(c.array, 1)),
                                       c.part == stridefill::Part::upper ? 0 : INT64_MIN});
    default:
      return loop_over(space, c, FillBody<T>{destination, value});
  }
}

/// One `deep_copy` for each piece of `c`, as the View that `make_view` gives for it.
template <class Space, class View>
Implementation deep_copies(const Space& space, const Case& c,
                           View (*make_view)(void*, const Layout&)) {
  return {deep_copy_name, [=, &c](const Handles& handles) -> Work {
            std::vector<View> views;
            for (const Layout& piece : pieces_of(c)) {
              const Layout merged = nest_loops({piece, piece, piece})[0];
              views.push_back(make_view(handles.destination, View::rank == 1 ? merged : piece));
            }
            const auto value = from_bytes<typename View::value_type>(fill_element(c.array));
            return {[=] {
              for (const View& view : views) {
                // Before 3.6 the overload with a space does not compile for LayoutStride.
                if constexpr (KOKKOS_VERSION < 30600 &&
                              std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>) {
                  Kokkos::deep_copy(view, value);
                } else {
                  Kokkos::deep_copy(space, view, value);
                }
              }
            }};
          }};
}

/// A strided `deep_copy` compiles to several kernels per type and rank, so only the usual ones are
/// here. The lambda stands for the rest.
template <class Space>
void add_deep_copy(const Space& space, const Case& c, Implementations& list) {
  const Index size = c.array.element_size();
  const Layout piece = pieces_of(c).front();
  if (c.operation != Operation::fill_halo &&
      nest_loops({piece, piece, piece})[0].strides == Indices{1}) {
    with_element(size, [&](auto element) {
      list.push_back(deep_copies(space, c, contiguous_view<decltype(element), Space>));
    });
    return;
  }
  const auto add_if = [&](Index wanted_size, std::size_t wanted_rank, auto make_view) {
    if (size == wanted_size && piece.rank() == wanted_rank) {
      list.push_back(deep_copies(space, c, make_view));
    }
  };
  add_if(3, 2, strided_view<Pixel<std::uint8_t, 3>**, Space>);
  add_if(8, 2, strided_view<std::uint64_t**, Space>);
  add_if(8, 3, strided_view<std::uint64_t***, Space>);
  add_if(8, 5, strided_view<std::uint64_t*****, Space>);
}

/// A small call is timed as it is written, with the cost of adapting the View and the space.
template <class Space>
Implementation own_small_fill(const Space& space, const Layout& run) {
  return {own_name, [=](const Handles& handles) -> Work {
            const auto view = contiguous_view<double, Space>(handles.destination, run);
            const double value = fill_number(0);
            return {[=] { stridefill::fill(space, view, value); }};
          }};
}

template <class Space>
void add_peers(const Space& space, const Case& c, Implementations& list) {
  const bool in_pieces = c.operation == Operation::batch || c.operation == Operation::fill_halo;
  if (in_pieces || c.operation == Operation::fill) add_deep_copy(space, c, list);
  if (in_pieces) return;

  list.push_back({lambda_name, [space, &c](const Handles& handles) {
                    Work work;
                    with_element(c.array.element_size(), [&](auto element) {
                      work = lambda_work<decltype(element)>(space, c, handles);
                    });
                    return work;
                  }});
  const Layout run = layout_of(c.array);
  if (c.is_about_calls() && c.array.type == "f64" && c.array.channels == 1 &&
      run.strides == Indices{1}) {
    list.front() = own_small_fill(space, run);
  }
}

#if defined(KOKKOS_ENABLE_CUDA)
constexpr char gpu_memset_name[] = "cudaMemsetAsync";

void gpu_memset(const Kokkos::DefaultExecutionSpace& space, void* first, int value,
                std::size_t size) {
  cudaMemsetAsync(first, value, size, space.cuda_stream());
}

void inspect_gpu(Device& device) {
  std::size_t available = 0;
  std::size_t total = 0;
  int driver = 0;
  cudaMemGetInfo(&available, &total);
  cudaDriverGetVersion(&driver);
  device.free_bytes = static_cast<Index>(available);
  device.software +=
      ", CUDA " + std::to_string(CUDART_VERSION) + " on a driver for " + std::to_string(driver);
}
#elif defined(KOKKOS_ENABLE_HIP)
constexpr char gpu_memset_name[] = "hipMemsetAsync";

void gpu_memset(const Kokkos::DefaultExecutionSpace& space, void* first, int value,
                std::size_t size) {
  static_cast<void>(hipMemsetAsync(first, value, size, space.hip_stream()));
}

void inspect_gpu(Device& device) {
  std::size_t available = 0;
  std::size_t total = 0;
  int driver = 0;
  static_cast<void>(hipMemGetInfo(&available, &total));
  static_cast<void>(hipDriverGetVersion(&driver));
  device.free_bytes = static_cast<Index>(available);
  device.software += ", HIP driver " + std::to_string(driver);
}
#endif

}  // namespace

void add_kokkos_peers(const Device& device, const Case& c, Implementations& list) {
  with_space(device.backend, [&](const auto& space) { add_peers(space, c, list); });
}

void add_kokkos_limits(const Device& device, const Case& plain, Implementations& list) {
  const Index size = bytes_of(plain);
  const unsigned char value = fill_element(plain.array)[0];
  with_space(device.backend, [&](const auto& space) {
    if constexpr (is_host_space<std::decay_t<decltype(space)>>) {
      const Index shares = device.threads;
      for (const PlainWrite& write : plain_writes) {
        list.push_back(
            {write.name, [=](const Handles& handles) {
               auto* const first = static_cast<unsigned char*>(handles.destination);
               return launch(space, shares, PlainShare{write, first, value, size, shares});
             }});
      }
    }
  });
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
  if (device.is_gpu && !device.is_opencl()) {
    list.push_back({gpu_memset_name, [=](const Handles& handles) -> Work {
                      const Kokkos::DefaultExecutionSpace space;
                      return {[=] {
                        gpu_memset(space, handles.destination, value,
                                   static_cast<std::size_t>(size));
                      }};
                    }});
  }
#endif
}

void inspect_kokkos(Device& device) {
  with_space(device.backend, [&](const auto& space) {
    device.is_gpu = !is_host_space<std::decay_t<decltype(space)>>;
    if (!device.is_gpu) device.threads = space.concurrency();
    device.software = "Kokkos " + std::to_string(KOKKOS_VERSION / 10000) + "." +
                      std::to_string(KOKKOS_VERSION / 100 % 100) + "." +
                      std::to_string(KOKKOS_VERSION % 100);
  });
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
  if (device.is_gpu) inspect_gpu(device);
#endif
}

}  // namespace perf
