/// \file
/// Keeps an exchange's communicator until no message can arrive on it any more.
///
/// An exchange may be dropped with messages on their way, even to a neighbour that never started.
/// Had that neighbour freed the communicator, MPI could deliver them to the next one that takes its
/// place. So each rank sends its neighbours an empty last message, a farewell, and frees the
/// communicator once it has theirs. It does not wait for them: it looks again whenever an exchange
/// is made or dropped, and `MPI_Finalize` ends what is left.
#pragma once

#include <mpi.h>

#include <memory>
#include <set>
#include <vector>

#include "requests.hpp"

namespace stridefill::mpi {

class Link {
 public:
  /// Collective. Duplicates the communicator.
  static std::shared_ptr<Link> open(MPI_Comm parent, std::set<int> neighbours);

  explicit Link(std::set<int> neighbours);

  MPI_Comm handle() const noexcept { return handle_; }
  /// Starts the requests, and keeps them and their buffers for as long as MPI may need them.
  void start(const std::shared_ptr<Requests>& requests);
  /// Sends the farewells. If messages are in flight, it waits a short while for them.
  void close() noexcept;

 private:
  static int end_all(MPI_Comm self, int key, void* value, void* state) noexcept;
  static void advance_closed_links() noexcept;

  void send_farewells() noexcept;
  bool requests_are_done() noexcept;
  void drain() noexcept;
  bool advance() noexcept;

  MPI_Comm handle_ = MPI_COMM_NULL;
  std::set<int> awaited_;  ///< The neighbours whose farewell has not come.
  std::shared_ptr<Requests> latest_;
  std::vector<MPI_Request> farewells_;
  bool is_closed_ = false;
};

}  // namespace stridefill::mpi
