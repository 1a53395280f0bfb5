/// \file
/// Whether MPI takes pointers to a GPU's memory.
#pragma once

#include <optional>
#include <string>

namespace stridefill::mpi {

/// What MPI says of the memory of the backend with this name, if it can be asked.
std::optional<bool> ask_mpi_about(const std::string& backend);

/// Whether messages are to lie in a device's memory, given what MPI says and what the user claims.
inline bool sends_from_device(std::optional<bool> answer, std::optional<bool> claim) noexcept {
  return claim.value_or(true) && answer.value_or(claim.has_value());
}

}  // namespace stridefill::mpi
