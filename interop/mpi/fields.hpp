/// \file
/// The halos that an exchange keeps for its user, and checks on all ranks together.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "bindings.hpp"
#include "runner.hpp"

namespace stridefill::mpi {

class Fields {
 public:
  struct Field {
    detail::HaloFacts halo;
    Bindings arrays;
    Depths depths{};
  };

  explicit Fields(const Setting& setting) : setting_(setting) {}

  std::size_t size() const noexcept { return fields_.size(); }
  bool is_prepared() const noexcept { return is_prepared_; }
  /// Whether `prepare` has anything to check.
  bool has_any() const noexcept { return !fields_.empty() || wrong_.has_value(); }
  /// Throws if there is no such field.
  Field& at(const char* operation, std::size_t number);
  Listed listed(const char* operation, std::size_t number);

  void add(const detail::HaloFacts& halo, std::shared_ptr<const void> owner, bool is_owning);
  /// Keeps the first such error, for `prepare` to throw.
  void note_wrong(const Error& error);

  /// Collective. Throws on every rank if the fields are wrong on any. It may be called again then.
  void agree(Communicator& communicator, Runner& runner);

 private:
  void learn_from(const Outline& own, const std::map<int, Bytes>& offers);

  const Setting& setting_;
  std::deque<Field> fields_;
  std::optional<Error> wrong_;
  bool is_prepared_ = false;
};

}  // namespace stridefill::mpi
