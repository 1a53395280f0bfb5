/// \file
/// Keeps the channels of dropped exchanges until they can be used again, or freed.
///
/// Freeing a communicator or a window is collective, and a destructor is not. So a dropped channel
/// waits for the next collective call of the same ranks: the constructor of another exchange, which
/// takes it over, or `MPI_Finalize`.
#pragma once

#include "channel.hpp"

namespace stridefill::mpi {

/// A channel, for as long as one exchange uses it.
class ChannelLease {
 public:
  /// Collective. The channel has a window if any rank wants one, and its node has room.
  ChannelLease(MPI_Comm parent, bool wants_window);
  ChannelLease(const ChannelLease&) = delete;
  ChannelLease& operator=(const ChannelLease&) = delete;
  /// Closes the channel. If its own messages are in flight, it waits a short while for them.
  ~ChannelLease();

  Channel& operator*() const noexcept { return *channel_; }
  Channel* operator->() const noexcept { return channel_; }

 private:
  Channel* channel_ = nullptr;
  std::int64_t name_ = 0;   ///< The same on all its ranks.
  std::int64_t place_ = 0;  ///< In this process's order of creation.
};

}  // namespace stridefill::mpi
