/// \file
/// Takes one run after another from its halos to its result.
#pragma once

#include <stridefill/mpi.hpp>

#include "plan.hpp"
#include "transports/transport.hpp"

namespace stridefill::mpi {

/// If a run throws, the caller makes the communicator fail and calls `let_go`.
class Runner {
 public:
  Runner(const Setting& setting, Communicator& communicator, Transport::Choices choices)
      : setting_(setting), transport_(setting.queue, communicator, choices) {}
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  /// Checks and plans a run, and sends nothing. With an `op` it reduces.
  Plan& plan(const char* operation, const std::vector<Listed>& halos, std::optional<Op> op);
  /// Starts the run that was last planned. A rehearsal allocates all that it needs, but moves no
  /// cell.
  void start(bool rehearses);
  bool test(const char* operation);
  void finish(const char* operation);
  /// Ends the run, and lets go of its arrays.
  void let_go() noexcept;

  bool is_in_flight() const noexcept { return is_in_flight_; }
  /// Of the latest run that has finished.
  const std::optional<HaloExchange::Costs>& costs() const noexcept { return costs_; }
  void drop_stale_plans() { plans_.drop_stale(setting_.queue); }

 private:
  void send(Sending& sending, const std::vector<std::size_t>* only);
  Reception& reception(const char* operation);
  void unpack();

  const Setting& setting_;
  Transport transport_;
  Manifest manifest_;
  Plans plans_;
  MessageBuffer own_message_;
  MessageBuffer scratch_;
  Slots slots_;
  std::vector<Span> told_;

  Plan* plan_ = nullptr;
  Reception* reception_ = nullptr;  ///< Null until all the messages have ended.
  bool is_in_flight_ = false;
  bool rehearses_ = false;
  bool has_sent_again_ = false;
  HaloExchange::Costs running_{};
  std::optional<HaloExchange::Costs> costs_;
};

}  // namespace stridefill::mpi
