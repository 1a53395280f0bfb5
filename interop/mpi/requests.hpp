/// \file
/// The persistent requests of one run.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <vector>

#include "buffers.hpp"

namespace stridefill::mpi {

/// A message starts at a multiple of this many bytes, and owns its buffer up to the next one.
inline constexpr std::int64_t message_alignment = 64;

/// The tag of the empty message with which a rank leaves an exchange. Every MPI allows it.
inline constexpr int farewell_tag = 32767;

/// The part of a buffer that goes to one rank, or comes from it.
struct Message {
  int rank;
  std::int64_t offset;
  std::int64_t bytes;
};

class Requests {
 public:
  /// `tag` stands for the fields in the messages. A receive takes any tag, so that a neighbour that
  /// sends other fields is noticed rather than waited for.
  Requests(MPI_Comm communicator, int tag, const Buffers& buffers, const std::vector<Message>& sent,
           const std::vector<Message>& received);
  Requests(const Requests&) = delete;
  Requests& operator=(const Requests&) = delete;
  ~Requests() { release(); }

  void start();
  /// Waits for all of them. Throws, without waiting for the rest, if a neighbour sends other fields
  /// or a farewell.
  void wait();
  /// Whether MPI has done with all of them.
  bool test() noexcept;
  /// The ranks from which a farewell has come in place of a message.
  const std::vector<int>& farewells() const noexcept { return farewells_; }

 private:
  struct Count {
    int units;
    MPI_Datatype unit;
  };

  Count count_of(const Message& message);
  /// Tests one request, and throws if it has ended in anything but its own message.
  bool has_ended(std::size_t index);
  void release() noexcept;

  int tag_;
  Buffers buffers_;
  std::vector<std::size_t> pending_;  ///< The requests that `wait` still polls.
  std::vector<int> farewells_;
  std::vector<int> senders_;
  std::vector<MPI_Request> requests_;  ///< A receive for each sender, then the sends.
  MPI_Datatype large_unit_ = MPI_DATATYPE_NULL;
};

}  // namespace stridefill::mpi
