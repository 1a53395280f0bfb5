#include "fields.hpp"

#include "patterns/agreement.hpp"

namespace stridefill::mpi {
namespace {

using std::size_t;

constexpr const char* adding = "HaloExchange::add";
constexpr const char* preparing = "HaloExchange::prepare";

}  // namespace

Fields::Field& Fields::at(const char* operation, size_t number) {
  if (number < fields_.size()) return fields_[number];
  refuse(operation, "there is no field ", ordinal(number), " in an exchange of ", fields_.size());
}

Listed Fields::listed(const char* operation, size_t number) {
  const Field& field = at(operation, number);
  return {&field.halo, {true, number}, is_prepared_ ? &field.depths : nullptr};
}

void Fields::add(const detail::HaloFacts& halo, std::shared_ptr<const void> owner, bool is_owning) {
  fields_.push_back({halo, Bindings(halo.array, std::move(owner), is_owning)});
  try {
    naming(adding, {true, size() - 1}, [&] {
      allocating(adding, [&] {
        check_halo(setting_, halo, std::nullopt);
        fields_.back().arrays.current().retained = retain(setting_.queue, halo.array);
      });
    });
  } catch (const Error& error) {
    note_wrong(error);
  }
}

void Fields::note_wrong(const Error& error) {
  if (!is_prepared_ && !wrong_) wrong_ = error;
}

void Fields::agree(Communicator& communicator, Runner& runner) {
  communicator.roll_call(preparing, Communicator::Purpose::prepare);
  const Plan* plan = nullptr;
  std::map<int, Bytes> offers;
  communicator.fail_together(preparing, [&] {
    if (wrong_) throw Error(*wrong_);
    std::vector<Listed> all;
    all.reserve(size());
    for (size_t i = 0; i < size(); ++i) all.push_back(listed(preparing, i));
    Plan& made = runner.plan(preparing, all, std::nullopt);
    plan = &made;
    for (const auto& [direction, rank] : setting_.topology.neighbours)
      offers[rank] = made.sending().told;
  });
  offers = communicator.swap(offers);
  communicator.fail_together(preparing, [&] { learn_from(plan->outline(), offers); });
  is_prepared_ = true;
}

/// Checks the fields against the neighbours', which also tells how deep their ghost layers are.
void Fields::learn_from(const Outline& own, const std::map<int, Bytes>& offers) {
  std::map<int, Outline> theirs;
  for (const auto& [rank, told] : offers) {
    theirs[rank] = read_outline({told.data(), told.size()});
    check_same_run(preparing, own, theirs[rank], rank);
  }
  for (size_t i = 0; i < size(); ++i) {
    Block block = own.halos[i].block;
    Neighbourhood around;
    naming(preparing, {true, i}, [&] {
      for (const auto& [direction, rank] : setting_.topology.neighbours) {
        const Block& nearby = theirs.at(rank).halos[i].block;
        check_agreement(block, nearby, direction, rank, false);
        around.insert({direction, {rank, &nearby}});
      }
    });
    learn_depths(block, around);
    for (int axis = 0; axis < block.axis_count; ++axis) {
      for (const int side : {low, high})
        fields_[i].depths[axis][side] = block.axes[axis].sides[side].depth;
    }
  }
}

}  // namespace stridefill::mpi
