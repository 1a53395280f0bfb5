/// \file
/// Moves the messages of one run after another. It knows nothing of what is in them.
///
/// A message has a *head*, which the host reads, and a *body*, which kernels read. The sender alone
/// chooses how they travel: through the shared window or through MPI, and the body from a GPU's
/// memory or with the head.
#pragma once

#include <cstdint>
#include <list>
#include <vector>

#include "buffers.hpp"
#include "communicator.hpp"
#include "interop/mpi/calls.hpp"

namespace stridefill::mpi {

class Transport {
 public:
  /// The ways for a body that this rank may choose, beside that through the host's messages.
  struct Choices {
    bool shares_memory;
    bool sends_from_device;
  };

  /// What has come from one peer.
  struct Arrival {
    Span told;
    Span values;
    Memory body;
    std::int64_t body_bytes = 0;
  };

  Transport(const Queue& queue, Communicator& communicator, Choices choices)
      : queue_(queue),
        communicator_(communicator),
        choices_(choices),
        is_host_(detail::runs_on_host(queue)) {}

  /// Begins the next run. `rooms` has the size to expect from each peer, and learns the true ones.
  /// A rehearsal sends only heads.
  void begin(const std::vector<int>& peers, std::vector<std::int64_t>& rooms, bool rehearses);
  /// Finds room for a body of so many bytes for each peer, behind this head.
  void lay_out(Span told, Span values, const std::vector<std::int64_t>& body_bytes);
  /// Where to pack a peer's body.
  const Memory& outgoing(std::size_t peer) const noexcept { return peers_[peer].packed; }
  /// Waits for the queue, and sends to these peers, or with null to all.
  void send(const std::vector<std::size_t>* only);
  /// Waits for one more message of this run from a peer, in place of the one that has come.
  void await_again(std::size_t peer) noexcept { peers_[peer].stage = Stage::head_awaited; }

  /// Returns whether all messages have come and gone. Throws if one never will, or belongs to
  /// another run.
  bool poll(const char* operation);
  const Arrival& arrival(std::size_t peer) const noexcept { return peers_[peer].arrival; }
  /// Enqueues what the kernels need before they read the bodies.
  void deliver();

  std::size_t shared_messages() const noexcept { return shared_messages_; }
  std::size_t gpu_messages() const noexcept { return gpu_messages_; }

 private:
  enum class Way : std::int64_t {
    with_head,    ///< In the same message.
    from_device,  ///< In a second message, from a GPU's memory.
    rehearsed     ///< Not at all.
  };

  enum class Stage { head_awaited, head_coming, body_awaited, body_coming, arrived };

  /// The start of a head.
  struct Envelope {
    std::uint64_t run;
    Way way;
    std::int64_t body_bytes;
    std::uint32_t told_bytes;
    std::uint32_t value_bytes;

    std::int64_t head_bytes() const noexcept {
      return static_cast<std::int64_t>(sizeof(Envelope) + told_bytes + value_bytes);
    }
    std::int64_t body_at() const noexcept { return round_up(head_bytes(), message_alignment); }
  };

  struct Peer {
    Neighbour* neighbour = nullptr;

    Envelope sent{};
    bool is_shared = false;
    std::int64_t sent_at = 0;  ///< In the window if it is shared, and otherwise in `outgoing_`.
    Memory packed;

    Stage stage = Stage::head_awaited;
    /// Where MPI puts its message: `incoming_`, or a buffer of its own if it is too large for that.
    const MessageBuffer* buffer = nullptr;
    std::int64_t at = 0;
    std::int64_t room = 0;
    std::int64_t body_at = 0;
    bool is_on_host = false;  ///< Whether the body has yet to reach the kernels.
    Arrival arrival;
  };

  int tag_of(std::uint64_t run) const noexcept;
  void lay_out_incoming();
  void make_room(Peer& peer, std::int64_t bytes);
  bool has_letter(const char* operation, const Peer& peer);
  Envelope read_head(const char* operation, Peer& peer, const unsigned char* head);
  void take_shared(const char* operation, Peer& peer);
  void place_body(Peer& peer, const Envelope& envelope);
  bool advance(const char* operation, Peer& peer);
  void refuse_strays(const char* operation);

  const Queue& queue_;
  Communicator& communicator_;
  Choices choices_;
  bool is_host_;

  std::uint64_t run_ = 0;
  bool rehearses_ = false;
  const std::vector<int>* ranks_ = nullptr;
  std::vector<std::int64_t>* rooms_ = nullptr;
  std::vector<Peer> peers_;
  std::size_t shared_messages_ = 0;
  std::size_t gpu_messages_ = 0;
  Span told_;
  Span values_;
  MessageBuffer outgoing_;
  std::int64_t outgoing_bytes_ = 0;
  MessageBuffer incoming_;
  bool has_laid_out_incoming_ = false;
  /// Buffers that this run reads, and the next will not.
  std::list<MessageBuffer> passing_;
};

}  // namespace stridefill::mpi
