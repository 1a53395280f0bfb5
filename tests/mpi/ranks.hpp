/// \file
/// The queue and the communicators on which the tests run. Every rank runs every test, so a test
/// must never leave early on some ranks alone: use EXPECT, not ASSERT.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <stridefill/mpi.hpp>

namespace stridefill::test {

/// What the command line has chosen.
struct Settings {
  std::string backend;
  int random_problems = 24;  ///< For each count of ranks.
  std::optional<Queue> queue;
  bool gpu_aware = false;  ///< Whether MPI is known to take the device's pointers.
};

Settings& settings();
inline const Queue& queue() { return *settings().queue; }

/// In turn: with shared memory, with messages alone, and with shared memory on even ranks only.
ExchangeOptions options_for(int turn);

int rank_in(MPI_Comm communicator);
int size_of(MPI_Comm communicator);

/// Calls `body` on groups of every size from 1 to all the ranks, two groups at a time.
void on_every_count_of_ranks(const std::function<void(MPI_Comm)>& body);

/// A Cartesian communicator of the first ranks of `parent`. It is null on the others.
class Grid {
 public:
  Grid(const std::vector<int>& ranks, const std::vector<int>& periodic,
       MPI_Comm parent = MPI_COMM_WORLD);
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;
  ~Grid();

  operator MPI_Comm() const noexcept { return handle_; }
  bool has_this_rank() const noexcept { return handle_ != MPI_COMM_NULL; }
  int rank() const { return rank_in(handle_); }
  std::vector<int> coordinates() const;

 private:
  MPI_Comm handle_ = MPI_COMM_NULL;
  int dimensions_;
};

/// All the ranks in a ring, each with an array of 4 cells and a ghost at each end.
class Ring : public testing::Test {
 protected:
  /// The cells hold 10 times the rank, plus `first`, `first + 1` and so on. The ghosts hold -1.
  Buffer<double> new_array(double first = 0) const;
  /// What an array from `new_array` holds before an exchange, and after one.
  std::vector<double> untouched(double first = 0) const;
  std::vector<double> exchanged(double first = 0) const;

  int rank = rank_in(MPI_COMM_WORLD);
  int ranks = size_of(MPI_COMM_WORLD);
  Grid ring{{ranks}, {1}};
};

/// The lists of all the ranks, one after another.
template <class T>
std::vector<T> from_all_ranks(const std::vector<T>& own, MPI_Comm communicator) {
  const int bytes = static_cast<int>(own.size() * sizeof(T));
  std::vector<int> counts(static_cast<std::size_t>(size_of(communicator)));
  MPI_Allgather(&bytes, 1, MPI_INT, counts.data(), 1, MPI_INT, communicator);
  std::vector<int> starts{0};
  for (const int count : counts) starts.push_back(starts.back() + count);
  std::vector<T> all(static_cast<std::size_t>(starts.back()) / sizeof(T));
  MPI_Allgatherv(own.data(), bytes, MPI_BYTE, all.data(), counts.data(), starts.data(), MPI_BYTE,
                 communicator);
  return all;
}

template <class T>
std::vector<T> contents(const Buffer<T>& buffer) {
  std::vector<T> values(buffer.size());
  buffer.download(values);
  return values;
}

}  // namespace stridefill::test

/// Skips a test, on all ranks alike, if the program has too few.
#define STRIDEFILL_NEEDS_RANKS(count)                      \
  if (stridefill::test::size_of(MPI_COMM_WORLD) < (count)) \
  GTEST_SKIP() << "it needs " << (count) << " ranks"
