/// \file
/// `upload` and `download`: strided copies between the host and a device.
#pragma once

#include <string>

#include "core/launch/backend.hpp"

namespace stridefill::detail {

constexpr bool is_transfer(Operation operation) noexcept {
  return operation == Operation::upload || operation == Operation::download;
}

/// Validates and makes the transfer, after the queue's earlier work. Blocks.
void transfer(Backend& backend, const Call& call, Tuning tuning);

/// Validates the transfer, and says how it would be made.
std::string explain_transfer(Backend& backend, const Call& call, Tuning tuning);

}  // namespace stridefill::detail
