/// \file
/// Keeps the library's use of Kokkos between `initialize` and `finalize`.
#pragma once

#include <memory>
#include <new>

#include <stridefill/kokkos.hpp>

#include "backends/fork_watch.hpp"
#include "core/interface/message.hpp"

namespace stridefill::detail {

[[noreturn]] void refuse_stopped_kokkos(const char* operation);

bool kokkos_is_running();
using KokkosForks = ForkWatch<kokkos_is_running>;

/// Throws unless this process can use the space. `Serial` has nothing that a fork leaves behind.
template <class Space>
void check_kokkos_running(const char* operation) {
  if (!Kokkos::is_initialized()) refuse_stopped_kokkos(operation);
  if (!std::is_same_v<Space, SerialSpace>) KokkosForks::check(operation, "Kokkos");
}

/// A backend's execution space instance: the caller's for one call, or a copy for a Queue.
template <class Space>
class Instance {
 public:
  static Instance borrow(const Space& space) noexcept { return Instance(&space); }

  static Instance copy(const Space& space) {
    check_kokkos_running<Space>("Queue");
    const auto copy = std::make_shared<const Space>(space);
    Instance instance(copy.get());
    instance.copy_ = copy;
    instance.hold_ = hold_until_finalize(copy);
    return instance;
  }

  void check_running(const char* operation) const {
    check_kokkos_running<Space>(operation);
    if (hold_ != nullptr && copy_.expired()) refuse_stopped_kokkos(operation);
  }

  bool is_borrowed() const noexcept { return hold_ == nullptr; }

  const Space& operator*() const noexcept { return *space_; }

 private:
  explicit Instance(const Space* space) noexcept : space_(space) {}

  const Space* space_;
  std::weak_ptr<const Space> copy_;
  std::shared_ptr<const void> hold_;
};

}  // namespace stridefill::detail
