/// \file
/// Memory that the ranks of one node share. A rank packs a message into its own part, and posts a
/// notice. The neighbour unpacks from there, and its message of a later run says that it has.
#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "mailbox.hpp"

namespace stridefill::mpi {

/// Another rank of this node.
struct NodeMate {
  /// Some of this rank's part. It stays with its mate from run to run, until room runs out.
  struct Loan {
    std::int64_t begin = 0;
    std::int64_t bytes = 0;
    std::uint64_t run = 0;  ///< Whose message the mate may still be reading; or 0.
  };

  /// Takes back what was lent before this run, which the mate has started.
  void take_back(std::uint64_t run) noexcept {
    for (Loan& loan : loans) loan.run = loan.run < run ? 0 : loan.run;
  }

  unsigned char* part = nullptr;
  Mailbox* outbox = nullptr;
  MailboxReader inbox;
  std::array<Loan, Mailbox::room> loans;
};

class SharedWindow {
 public:
  /// Collective. Returns null if this rank is alone on its node, or the node has no room.
  static std::unique_ptr<SharedWindow> open(MPI_Comm communicator);
  /// Collective. The destructor frees nothing, since it is not.
  void free() noexcept;

  /// Null unless that rank is on this node.
  NodeMate* mate(int rank) noexcept;
  /// Where a message of this run may lie in this rank's part, if it fits.
  std::optional<std::int64_t> lend(NodeMate& mate, std::int64_t bytes, std::uint64_t run);
  void take_back_all() noexcept;

  unsigned char* own_part() const noexcept { return own_; }
  /// Starts to take these bytes of it out of the caches of the ranks that have read them.
  void prefetch_for_writing(std::int64_t at, std::int64_t bytes) const noexcept;
  /// Orders this rank's loads and stores. It goes before each message or notice, and after it.
  void synchronize() const noexcept { MPI_Win_sync(window_); }

 private:
  struct Stretch {
    std::int64_t begin;
    std::int64_t end;
  };

  bool map_parts(int own_rank, std::int64_t bytes);
  bool commit(std::int64_t bytes) noexcept;
  bool place(NodeMate::Loan& loan, std::int64_t bytes);
  void end(NodeMate::Loan& loan) noexcept;

  MPI_Comm node_ = MPI_COMM_NULL;
  MPI_Win window_ = MPI_WIN_NULL;
  std::map<int, NodeMate> mates_;
  unsigned char* own_ = nullptr;
  std::int64_t size_ = 0;
  std::int64_t committed_ = 0;
  std::vector<Stretch> used_;  ///< The mailboxes, and then the loans, in the order of addresses.
};

}  // namespace stridefill::mpi
