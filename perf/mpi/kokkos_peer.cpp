#include <Kokkos_Core.hpp>

#include "contender.hpp"

namespace perf::exchange {
namespace {

using std::size_t;

#ifdef KOKKOS_HAS_SHARED_HOST_PINNED_SPACE
using PinnedSpace = Kokkos::SharedHostPinnedSpace;
#else
using PinnedSpace = Kokkos::HostSpace;
#endif

/// A face spans the ghosts of the earlier axes, so that six messages also bring edges and corners.
template <class Space>
class Faces {
 public:
  Faces(const Grid& grid, bool gpu_aware)
      : grid_(grid),
        is_staged_(!gpu_aware && !Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible),
        u_("u", layout_of(grid.extents())) {
    std::vector<double> values = grid.before();
    Kokkos::deep_copy(u_, HostArray(values.data(), layout_of(grid.extents())));
    for (size_t axis = 0; axis < 3; ++axis) {
      for (const size_t side : {0U, 1U}) {
        const int step = side == 0 ? -1 : 1;
        Triple steps{};
        steps[axis] = step;
        faces_[axis][side] = {grid.ranks.neighbour(steps), layer(axis, grid.first_sent(step)),
                              layer(axis, grid.first_received(step))};
      }
    }
  }

  void run() {
    for (size_t axis = 0; axis < 3; ++axis) {
      const Face(&faces)[2] = faces_[axis];
      if (grid_.ranks.counts[axis] > 1) {
        swap(faces);
      } else {
        Kokkos::deep_copy(space_, faces[0].received.cells, faces[1].sent.cells);
        Kokkos::deep_copy(space_, faces[1].received.cells, faces[0].sent.cells);
      }
    }
    space_.fence();
  }

  std::vector<double> array() const {
    std::vector<double> values(u_.size());
    Kokkos::deep_copy(HostArray(values.data(), layout_of(grid_.extents())), u_);
    return values;
  }

 private:
  using Array = Kokkos::View<double****, Kokkos::LayoutRight, Space>;
  using HostArray = Kokkos::View<double****, Kokkos::LayoutRight, Kokkos::HostSpace>;
  using PinnedArray = Kokkos::View<double****, Kokkos::LayoutRight, PinnedSpace>;

  struct Layer {
    Kokkos::View<double****, Kokkos::LayoutStride, Space> cells;
    Array packed;
    PinnedArray pinned;
  };

  struct Face {
    int neighbour;
    Layer sent;
    Layer received;
  };

  static Kokkos::LayoutRight layout_of(const Quadruple& extents) {
    const auto extent = [&](size_t axis) { return static_cast<size_t>(extents[axis]); };
    return Kokkos::LayoutRight(extent(0), extent(1), extent(2), extent(3));
  }

  Layer layer(size_t axis, int first) const {
    Triple starts{};
    Triple lengths{};
    for (size_t other = 0; other < 3; ++other) {
      starts[other] = other < axis ? 0 : width;
      lengths[other] = other < axis ? grid_.extent() : grid_.interior;
    }
    starts[axis] = first;
    lengths[axis] = width;
    const Quadruple begin = grid_.with_field(starts, 0);
    const Quadruple extents = grid_.with_field(lengths, fields);
    const auto range = [&](size_t i) { return Kokkos::make_pair(begin[i], begin[i] + extents[i]); };
    return {Kokkos::subview(u_, range(0), range(1), range(2), range(3)),
            Array("packed", layout_of(extents)),
            is_staged_ ? PinnedArray("pinned", layout_of(extents)) : PinnedArray()};
  }

  double* for_mpi(const Layer& part) const {
    return is_staged_ ? part.pinned.data() : part.packed.data();
  }

  void swap(const Face (&faces)[2]) {
    for (const Face& face : faces) {
      Kokkos::deep_copy(space_, face.sent.packed, face.sent.cells);
      if (is_staged_) Kokkos::deep_copy(space_, face.sent.pinned, face.sent.packed);
    }
    space_.fence();
    MPI_Request requests[4];
    const auto count = static_cast<int>(faces[0].sent.packed.size());
    for (const int side : {0, 1}) {
      MPI_Irecv(for_mpi(faces[side].received), count, MPI_DOUBLE, faces[side].neighbour,
                first_tag + 1 - side, grid_.ranks.grid, &requests[side]);
    }
    for (const int side : {0, 1}) {
      MPI_Isend(for_mpi(faces[side].sent), count, MPI_DOUBLE, faces[side].neighbour,
                first_tag + side, grid_.ranks.grid, &requests[2 + side]);
    }
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    for (const Face& face : faces) {
      if (is_staged_) Kokkos::deep_copy(space_, face.received.packed, face.received.pinned);
      Kokkos::deep_copy(space_, face.received.cells, face.received.packed);
    }
  }

  static constexpr int first_tag = 100;  ///< Above those of the subarrays.

  Grid grid_;
  bool is_staged_;
  Space space_;
  Array u_;
  Face faces_[3][2];
};

template <class Space>
Contender on(const Grid& grid, bool gpu_aware) {
  return contender_of<Faces<Space>>("deep_copy and MPI_Isend", grid, gpu_aware);
}

}  // namespace

std::optional<Contender> kokkos_peer(const Grid& grid, const std::string& backend, bool gpu_aware) {
#ifdef KOKKOS_ENABLE_SERIAL
  if (backend == "serial" || backend == "host") return on<Kokkos::Serial>(grid, gpu_aware);
#endif
#ifdef KOKKOS_ENABLE_OPENMP
  if (backend == "openmp") return on<Kokkos::OpenMP>(grid, gpu_aware);
#endif
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
  if (backend == "cuda" || backend == "hip" || backend == "sycl") {
    return on<Kokkos::DefaultExecutionSpace>(grid, gpu_aware);
  }
#endif
#ifdef KOKKOS_ENABLE_THREADS
  if (backend == "threads") return on<Kokkos::Threads>(grid, gpu_aware);
#endif
  return std::nullopt;
}

}  // namespace perf::exchange
