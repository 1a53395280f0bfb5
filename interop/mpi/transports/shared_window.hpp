/// \file
/// Memory that the ranks of one node share. A rank packs into its own part, and says so in a short
/// message. The neighbour unpacks from there, and its message of a later run says that it has.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace stridefill::mpi {

class SharedWindow {
 public:
  /// Collective. Returns null if this rank is alone on its node, or the node has no room.
  static std::unique_ptr<SharedWindow> open(MPI_Comm communicator);
  /// Collective. The destructor frees nothing, since it is not.
  void free() noexcept;

  /// Where so many bytes for a rank may lie in this rank's part, if it is on this node and they
  /// fit.
  std::optional<std::int64_t> lend(int rank, std::int64_t bytes, std::uint64_t run);
  /// Takes back what was lent to a rank before this run, which that rank has started.
  void take_back(int rank, std::uint64_t run) noexcept;
  void take_back_all() noexcept { loans_.clear(); }

  /// The part of a rank on this node.
  unsigned char* part_of(int rank) const { return parts_.at(rank); }
  unsigned char* own_part() const noexcept { return own_; }
  /// Orders this rank's loads and stores. It goes before each message, and after it.
  void synchronize() const noexcept { MPI_Win_sync(window_); }

 private:
  struct Loan {
    std::int64_t begin;
    std::int64_t end;
    int rank;
    std::uint64_t run;
  };

  bool commit(std::int64_t bytes) noexcept;

  MPI_Comm node_ = MPI_COMM_NULL;
  MPI_Win window_ = MPI_WIN_NULL;
  std::map<int, unsigned char*> parts_;
  unsigned char* own_ = nullptr;
  std::int64_t size_ = 0;
  std::int64_t committed_ = 0;
  std::vector<Loan> loans_;  ///< In the order of their addresses.
};

}  // namespace stridefill::mpi
