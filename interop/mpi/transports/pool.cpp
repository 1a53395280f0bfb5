#include "pool.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <mutex>

#include "runtime.hpp"

namespace stridefill::mpi {
namespace {

using std::int64_t;
using std::size_t;

/// How long an exchange that is dropped in flight waits for its messages. They should end before
/// the backend stops and takes its buffers along. But a longer wait delays an exception that is
/// leaving a rank whose neighbours never start.
constexpr std::chrono::seconds patience{2};
/// A constructor asks about so many dropped channels, so that its time does not grow with their
/// count.
constexpr size_t most_candidates = 8;

struct Pool {
  /// The names that the first ranks of channels have given them, each with its place in `channels`.
  using Dropped = std::multimap<int64_t, int64_t>;

  std::mutex mutex;
  std::map<int64_t, std::unique_ptr<Channel>> channels;  ///< All, in the order of their creation.
  Dropped dropped;
  int64_t next_number = 1;
  int64_t last_asked = 0;
  bool hooks_finalize = false;
  std::atomic<bool> has_ended{
      false};  ///< Other hooks of `MPI_Finalize` may still drop an exchange.
};

/// It is never destroyed, since a program may call `MPI_Finalize` from a static's destructor.
Pool& pool() {
  static auto* const instance = new Pool;
  return *instance;
}

/// Collective, on each of the channels.
void settle(const std::vector<Channel*>& channels) noexcept {
  for (Channel* channel : channels) channel->close({});
  Pause pause;
  for (bool is_done = false; !is_done; pause()) {
    is_done = true;
    for (Channel* channel : channels) {
      if (!channel->has_settled()) channel->drain();
      is_done = is_done && channel->has_settled();
    }
  }
}

int free_all(MPI_Comm /*self*/, int /*key*/, void* /*value*/, void* /*state*/) noexcept {
  const std::lock_guard lock(pool().mutex);
  std::vector<Channel*> all;
  all.reserve(pool().channels.size());
  for (const auto& [place, channel] : pool().channels) all.push_back(channel.get());
  settle(all);
  for (Channel* channel : all) channel->free();
  pool().has_ended = true;
  return MPI_SUCCESS;
}

/// `MPI_Finalize` begins by deleting the attributes of `MPI_COMM_SELF`. Expects the pool to be
/// locked.
void hook_finalize() {
  if (pool().hooks_finalize) return;
  int key = MPI_KEYVAL_INVALID;
  check(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_all, &key, nullptr),
        "MPI_Comm_create_keyval");
  check(MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr), "MPI_Comm_set_attr");
  MPI_Comm_free_keyval(&key);
  pool().hooks_finalize = true;
}

/// What the ranks of a communicator agree on, when they make an exchange.
class Claims {
 public:
  /// Collective. Takes the channels of these ranks that all of them have dropped out of the pool.
  Claims(MPI_Comm parent, bool wants_window) : parent_(parent) {
    int rank = 0;
    MPI_Comm_rank(parent, &rank);
    if (rank == 0) propose();
    check(MPI_Bcast(names_.data(), static_cast<int>(names_.size()), MPI_INT64_T, 0, parent),
          "MPI_Bcast");
    if (rank != 0) second();
    unsigned votes = wants_window ? 0 : no_window;
    for (size_t i = 0; i < most_candidates; ++i) votes |= claimed_[i].empty() ? 0 : 1U << i;
    check(MPI_Allreduce(MPI_IN_PLACE, &votes, 1, MPI_UNSIGNED, MPI_BAND, parent), "MPI_Allreduce");
    any_wants_window = (votes & no_window) == 0;

    const std::lock_guard lock(pool().mutex);
    for (size_t i = 0; i < most_candidates; ++i) {
      if ((votes >> i & 1U) == 0) {
        pool().dropped.insert(std::move(claimed_[i]));
        continue;
      }
      names.push_back(claimed_[i].key());
      places.push_back(claimed_[i].mapped());
      channels.push_back(pool().channels.at(places.back()).get());
    }
  }

  int64_t new_name() const noexcept { return names_.back(); }

  bool any_wants_window = false;
  std::vector<int64_t> names;
  std::vector<int64_t> places;
  std::vector<Channel*> channels;

 private:
  static constexpr unsigned no_window = 1U << most_candidates;

  /// The sizes are compared too, since MPICH 5.0 takes a communicator's first ranks for all of it.
  bool has_same_ranks(int64_t place) const {
    const Channel& channel = *pool().channels.at(place);
    int size = 0;
    int result = MPI_UNEQUAL;
    MPI_Comm_size(parent_, &size);
    if (size == channel.size()) MPI_Comm_compare(parent_, channel.handle(), &result);
    return result == MPI_CONGRUENT;
  }

  /// Goes on from where it last stopped, so that each dropped channel has its turn.
  void propose() {
    const std::lock_guard lock(pool().mutex);
    Pool::Dropped& dropped = pool().dropped;
    names_.back() = pool().next_number++;
    auto next = dropped.upper_bound(pool().last_asked);
    for (size_t left = dropped.size(), i = 0; left > 0 && i < most_candidates; --left) {
      if (next == dropped.end()) next = dropped.begin();
      const auto entry = next++;
      if (!has_same_ranks(entry->second)) continue;
      pool().last_asked = entry->first;
      names_[i] = entry->first;
      claimed_[i++] = dropped.extract(entry);
    }
  }

  void second() {
    const std::lock_guard lock(pool().mutex);
    for (size_t i = 0; i < most_candidates; ++i) {
      const auto [first, last] = pool().dropped.equal_range(names_[i]);
      const auto found = std::find_if(
          first, last, [&](const auto& entry) { return has_same_ranks(entry.second); });
      if (found != last) claimed_[i] = pool().dropped.extract(found);
    }
  }

  MPI_Comm parent_;
  std::array<int64_t, most_candidates + 1> names_{};  ///< The last is for a new channel.
  std::array<Pool::Dropped::node_type, most_candidates> claimed_;
};

}  // namespace

ChannelLease::ChannelLease(MPI_Comm parent, bool wants_window) {
  const Claims claims(parent, wants_window);
  if (claims.channels.empty()) {
    auto channel = std::make_unique<Channel>(parent);
    channel_ = channel.get();
    name_ = claims.new_name();
    const std::lock_guard lock(pool().mutex);
    hook_finalize();
    place_ = pool().next_number++;
    pool().channels[place_] = std::move(channel);
  } else {
    settle(claims.channels);
    channel_ = claims.channels.front();
    name_ = claims.names.front();
    place_ = claims.places.front();
    // No rank may send on the channel, or pack over its window, while another is still on the old.
    channel_->reopen();
    check(MPI_Barrier(channel_->handle()), "MPI_Barrier");
    for (size_t i = 1; i < claims.channels.size(); ++i) claims.channels[i]->free();
    const std::lock_guard lock(pool().mutex);
    for (size_t i = 1; i < claims.places.size(); ++i) pool().channels.erase(claims.places[i]);
  }
  if (claims.any_wants_window) channel_->open_window();
}

ChannelLease::~ChannelLease() {
  if (pool().has_ended) return;
  // Otherwise the farewells wait for the next constructor, or for `MPI_Finalize`.
  if (allows_this_thread()) {
    channel_->close({});
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (Pause pause; !channel_->drain() && std::chrono::steady_clock::now() < deadline;) pause();
  }
  try {
    const std::lock_guard lock(pool().mutex);
    pool().dropped.emplace(name_, place_);
  } catch (const std::exception&) {
    // It is then freed by `MPI_Finalize`.
  }
}

}  // namespace stridefill::mpi
