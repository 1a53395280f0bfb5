/// \file
/// An exchange's own communicator, and all that is on its way there.
///
/// No receive is posted before its message has been seen. So a message of any size and from any
/// neighbour is noticed, and an exchange can be dropped with nothing to cancel. A rank that drops
/// its exchange, or fails, sends each neighbour a last message: a *farewell*. The channel then
/// lives on until it has *settled*: it has all their farewells, and has thrown away what came
/// before them.
///
/// A message to a rank of the same node may lie in the shared window instead, and bypass MPI. The
/// receiver sees it as a letter like any other, and in its turn.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "interop/mpi/bytes.hpp"
#include "shared_window.hpp"

namespace stridefill::mpi {

/// A message of 2 GiB or more is counted in units of so many bytes, so its buffer has whole ones.
inline constexpr std::int64_t message_alignment = 64;

/// The tags from `first_run_tag` on count the runs, and wrap round.
enum Tag : int { farewell_tag, roll_call_tag, setup_tag, body_tag, first_run_tag };

/// A message that has been seen, but not taken.
struct Letter {
  MPI_Message handle;
  int tag;
  std::int64_t bytes;
  unsigned char* shared = nullptr;  ///< If it lies in the window. It then has no handle.
  Bytes contents = {};              ///< If it had to be opened early. It then has no handle either.
};

/// A send or a receive, and what keeps its buffer alive.
struct Transfer {
  MPI_Request request;
  std::shared_ptr<const void> owner;
};

struct Neighbour {
  int rank = 0;
  NodeMate* mate = nullptr;     ///< Null unless the two share a window.
  std::vector<Letter> letters;  ///< The oldest first.
  std::vector<Transfer> sends;
  std::vector<Transfer> receives;
  bool has_left = false;
  Bytes last_words;  ///< Why it has failed. Empty if it has only dropped its exchange.
};

/// Lets other processes have the core once a wait has gone on for a while.
class Pause {
 public:
  void operator()() noexcept;

 private:
  int polls_ = 0;
};

class Channel {
 public:
  /// Collective. Duplicates the communicator.
  explicit Channel(MPI_Comm parent);
  /// Collective, once it has settled. The destructor frees nothing, since it is not.
  void free() noexcept;
  /// Makes a channel that has settled on all ranks as good as new.
  void reopen() noexcept;
  /// Collective, while it has no neighbours. Uses a window until `reopen`, if the node has room.
  void open_window();

  MPI_Comm handle() const noexcept { return handle_; }
  int rank() const noexcept { return rank_; }
  int size() const noexcept { return size_; }
  /// How many tags there are for runs.
  std::uint64_t run_tags() const noexcept { return run_tags_; }
  SharedWindow* window() const noexcept { return uses_window_ ? window_.get() : nullptr; }

  /// Makes a rank a neighbour, if it is none yet. That rank does the same.
  Neighbour& neighbour(int rank);
  std::map<int, Neighbour>& neighbours() noexcept { return neighbours_; }

  /// Notes the letters and farewells that have come. A loop over it lets MPI make progress.
  void look();
  bool has_letters() const noexcept { return letter_count_ > 0; }

  void send(Neighbour& to, int tag, const void* first, std::int64_t bytes,
            std::shared_ptr<const void> owner);
  /// Sends what has been written at this place of the window, which was lent to the neighbour.
  static void post(Neighbour& to, int tag, std::int64_t at, std::int64_t bytes) noexcept;
  /// Takes the neighbour's oldest letter.
  Letter take(Neighbour& from) noexcept;
  /// The same for one that is not shared, and starts to receive it.
  void receive(Neighbour& from, void* room, std::shared_ptr<const void> owner);
  /// Returns a letter's bytes. If need be it receives them into its `contents`, and waits for that.
  const unsigned char* open(Letter& letter);
  /// Forgets the transfers that have ended. Returns whether that is all of them.
  static bool have_ended(std::vector<Transfer>& transfers);

  /// Sends the farewells, unless it has.
  void close(const Bytes& last_words) noexcept;
  /// Throws away what has come. Returns whether all its transfers have ended, or wait for a rank
  /// that has left.
  bool drain() noexcept;
  bool has_settled() const noexcept;

 private:
  struct Count {
    int units;
    MPI_Datatype unit;
  };

  Count count_of(std::int64_t bytes);
  void discard(Neighbour& from);
  void take_notices(Neighbour& from);
  void probe();

  MPI_Comm handle_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
  std::uint64_t run_tags_ = 0;
  MPI_Datatype large_unit_ = MPI_DATATYPE_NULL;
  std::unique_ptr<SharedWindow> window_;
  bool has_tried_window_ = false;
  bool uses_window_ = false;
  std::map<int, Neighbour> neighbours_;
  std::vector<Neighbour*> on_this_node_;
  int idle_looks_ = 0;
  std::size_t letter_count_ = 0;
  bool is_closed_ = false;
  Bytes last_words_;
};

}  // namespace stridefill::mpi
