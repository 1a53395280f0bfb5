/// \file
/// How a rank tells another of its node that a message lies in the shared window, without MPI.
///
/// The two may also swap MPI's messages. The mailbox counts those, so that the receiver takes both
/// kinds in the order of their sending, and asks MPI only when there is something to find.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

namespace stridefill::mpi {

/// Where a message lies in its sender's part of the window.
struct Notice {
  std::uint32_t at;
  std::uint32_t bytes;
  std::int32_t tag;
};

/// One cache line of the sender's part, which only the sender writes. It takes the room of two,
/// since CPUs fetch lines in pairs.
class alignas(128) Mailbox {
 public:
  /// The sender sees to it that no more are unread. A run may send twice, and the next may start.
  static constexpr std::size_t room = 3;

  /// Comes after the message has been written.
  void post(const Notice& notice) noexcept {
    const std::uint64_t count = posted_.load(std::memory_order_relaxed);
    slots_[count % room] = {notice,
                            static_cast<std::uint32_t>(sent_.load(std::memory_order_relaxed))};
    posted_.store(count + 1, std::memory_order_release);
  }

  /// Says that a message has gone through MPI.
  void count_sent() noexcept {
    sent_.store(sent_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }

 private:
  friend class MailboxReader;

  struct Slot {
    Notice notice;
    std::uint32_t sent_before;  ///< It wraps round.
  };

  static_assert(std::atomic<std::uint64_t>::is_always_lock_free, "a lock would be one process's");

  std::atomic<std::uint64_t> posted_{0};
  std::atomic<std::uint64_t> sent_{0};
  Slot slots_[room] = {};
};

/// The receiver's end.
class MailboxReader {
 public:
  explicit MailboxReader(const Mailbox* mailbox = nullptr) noexcept : mailbox_(mailbox) {}

  /// The next notice, unless there is none or one of MPI's messages comes first.
  std::optional<Notice> take() noexcept {
    if (mailbox_->posted_.load(std::memory_order_acquire) == taken_) return std::nullopt;
    const Mailbox::Slot slot = mailbox_->slots_[taken_ % Mailbox::room];
    if (slot.sent_before != static_cast<std::uint32_t>(seen_)) return std::nullopt;
    ++taken_;
    return slot.notice;
  }

  /// Whether a message is on its way through MPI.
  bool awaits_mpi() const noexcept {
    return mailbox_->sent_.load(std::memory_order_acquire) > seen_;
  }
  /// Says that one has come. The notices before it must have been taken.
  void count_seen() noexcept { ++seen_; }

 private:
  const Mailbox* mailbox_;
  std::uint64_t taken_ = 0;
  std::uint64_t seen_ = 0;
};

}  // namespace stridefill::mpi
