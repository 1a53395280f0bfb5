/// \file
/// All that one run of some fields, on some arrays, does again and again.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <stridefill/mpi.hpp>

#include "requests.hpp"
#include "route.hpp"

namespace stridefill::mpi {

/// A field that takes part in a run.
struct RunField {
  std::size_t index;
  View<void> array;  ///< With its channels last.
  const Route* route;
};

/// Where the parcels that travel in one direction lie in their buffer: rank after rank, and within
/// a rank's message field after field.
struct BufferLayout {
  struct Placed {
    const RunField* field;
    const Parcel* parcel;
    std::int64_t offset;
  };

  /// `direction` is `&Route::sent` or `&Route::received`.
  BufferLayout(const std::vector<RunField>& fields, std::vector<Parcel> Route::*direction);

  std::vector<Placed> parcels;
  std::vector<Message> messages;
  std::int64_t bytes = 0;
};

class Run {
 public:
  /// The buffers have room for the fields' layouts, and outlive the run.
  Run(const Queue& queue, MPI_Comm communicator, const Buffers& buffers,
      const std::vector<RunField>& fields);

  /// Packs, and waits until MPI can read the messages.
  void pack();
  const std::shared_ptr<Requests>& requests() const noexcept { return requests_; }
  /// Enqueues the unpacking and the rules.
  void unpack();

  HaloExchange::Costs costs();

 private:
  Run(const Queue& queue, MPI_Comm communicator, const Buffers& buffers,
      const std::vector<RunField>& fields, const BufferLayout& sent, const BufferLayout& received);

  Queue queue_;
  const Buffers& buffers_;
  std::vector<Message> sent_;
  std::vector<Message> received_;
  Batch packing_;
  Batch unpacking_;
  std::shared_ptr<Requests> requests_;
};

}  // namespace stridefill::mpi
