#include <algorithm>
#include <cstring>
#include <map>

#include "contender.hpp"

namespace perf::exchange {
namespace {

using std::ptrdiff_t;
using std::size_t;

/// Where the rows of a box lie.
struct Rows {
  double* first;
  ptrdiff_t row;
  ptrdiff_t plane;
  ptrdiff_t field;
};

struct Copy {
  Rows to;
  Rows from;
  Triple lengths;

  /// A row has `Length` numbers, or with 0 as many as `lengths` says.
  template <size_t Length>
  void run_rows() const {
    const size_t bytes = (Length > 0 ? Length : static_cast<size_t>(lengths[2])) * sizeof(double);
    const Copy copy = *this;
    for (ptrdiff_t field = 0; field < fields; ++field) {
      for (ptrdiff_t z = 0; z < copy.lengths[0]; ++z) {
        double* const written = copy.to.first + field * copy.to.field + z * copy.to.plane;
        const double* const read = copy.from.first + field * copy.from.field + z * copy.from.plane;
        for (ptrdiff_t y = 0; y < copy.lengths[1]; ++y)
          std::memcpy(written + y * copy.to.row, read + y * copy.from.row, bytes);
      }
    }
  }

  /// A code has its blocks' size as a constant.
  void run() const {
    constexpr int usual_side = 16;
    if (lengths[2] == width) return run_rows<width>();
    lengths[2] == usual_side ? run_rows<usual_side>() : run_rows<0>();
  }
};

class BlockCopies {
 public:
  explicit BlockCopies(const Blocks& blocks) : blocks_(blocks), array_(blocks.before()) {
    for (const Blocks::Link& link : blocks.links) {
      if (link.other_block >= 0) continue;
      Neighbour& other = neighbours_[link.rank];
      other.sent.resize(other.sent.size() + numbers_in(link));
      other.received.resize(other.sent.size());
    }
    requests_.resize(2 * neighbours_.size());
    std::vector<Blocks::Link> links = blocks.links;
    std::map<int, size_t> used;
    for (const Blocks::Link& link : links) {
      const Rows ghosts = in_block(link.block, link.steps, &Cube::first_received);
      if (link.other_block >= 0) {
        const Triple back{-link.steps[0], -link.steps[1], -link.steps[2]};
        own_.push_back(
            {ghosts, in_block(link.other_block, back, &Cube::first_sent), lengths_of(link)});
      } else {
        unpacking_.push_back({ghosts, dense(neighbours_[link.rank].received, used[link.rank], link),
                              lengths_of(link)});
      }
    }
    used.clear();
    std::sort(links.begin(), links.end(),
              [](const auto& a, const auto& b) { return a.sent_key < b.sent_key; });
    for (const Blocks::Link& link : links) {
      if (link.other_block >= 0) continue;
      Neighbour& to = neighbours_[link.rank];
      to.packing.push_back({dense(to.sent, used[link.rank], link),
                            in_block(link.block, link.steps, &Cube::first_sent), lengths_of(link)});
    }
  }

  void run() {
    MPI_Request* request = requests_.data();
    for (auto& [rank, from] : neighbours_) {
      MPI_Irecv(from.received.data(), static_cast<int>(from.received.size()), MPI_DOUBLE, rank, 0,
                blocks_.ranks.grid, request++);
    }
    for (auto& [rank, to] : neighbours_) {
      for (const Copy& copy : to.packing) copy.run();
      MPI_Isend(to.sent.data(), static_cast<int>(to.sent.size()), MPI_DOUBLE, rank, 0,
                blocks_.ranks.grid, request++);
    }
    for (const Copy& copy : own_) copy.run();
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    for (const Copy& copy : unpacking_) copy.run();
  }

  std::vector<double> array() const { return array_; }

 private:
  struct Neighbour {
    std::vector<double> sent;
    std::vector<double> received;
    std::vector<Copy> packing;
  };

  Triple lengths_of(const Blocks::Link& link) const {
    return {blocks_.length(link.steps[0]), blocks_.length(link.steps[1]),
            blocks_.length(link.steps[2])};
  }

  size_t numbers_in(const Blocks::Link& link) const {
    const Triple lengths = lengths_of(link);
    const int numbers = fields * lengths[0] * lengths[1] * lengths[2];
    return static_cast<size_t>(numbers);
  }

  Rows in_block(int block, const Triple& steps, int (Cube::*first)(int) const) {
    const ptrdiff_t side = blocks_.extent();
    ptrdiff_t offset = ptrdiff_t{block} * fields;
    for (const int step : steps) offset = offset * side + (blocks_.*first)(step);
    return {array_.data() + offset, side, side * side, side * side * side};
  }

  /// The link's cells after the `used` numbers of a message, which it adds to.
  Rows dense(std::vector<double>& message, size_t& used, const Blocks::Link& link) const {
    const Triple lengths = lengths_of(link);
    const ptrdiff_t row = lengths[2];
    const Rows rows{&message[used], row, row * lengths[1], row * lengths[1] * lengths[0]};
    used += numbers_in(link);
    return rows;
  }

  Blocks blocks_;
  std::vector<double> array_;
  std::map<int, Neighbour> neighbours_;
  std::vector<Copy> own_;
  std::vector<Copy> unpacking_;
  std::vector<MPI_Request> requests_;
};

}  // namespace

Contender hand_packed_peer(const Blocks& blocks) {
  return contender_of<BlockCopies>("hand-packed", blocks);
}

}  // namespace perf::exchange
