#pragma once

#include <cstddef>

#include <stridefill/detail/call.hpp>

namespace stridefill::detail {

/// The name of an operation, as messages and the labels of kernels give it.
constexpr const char* name_of(Operation operation) noexcept {
  switch (operation) {
    case Operation::fill:
      return "fill";
    case Operation::masked_fill:
      return "masked_fill";
    case Operation::masked_copy:
      return "masked_copy";
    case Operation::set_identity:
      return "set_identity";
    case Operation::fill_halo:
      return "fill_halo";
    case Operation::fill_indexed:
      return "fill_indexed";
    case Operation::copy:
      return "copy";
    case Operation::pack:
      return "pack";
    case Operation::unpack:
      return "unpack";
    case Operation::gather:
      return "gather";
    case Operation::scatter:
      return "scatter";
    case Operation::upload:
      return "upload";
    case Operation::download:
      return "download";
  }
  return nullptr;
}

/// The operations are numbered from 0 to one less than this.
inline constexpr std::size_t operation_count = [] {
  std::size_t count = 0;
  while (name_of(static_cast<Operation>(count)) != nullptr) ++count;
  return count;
}();

}  // namespace stridefill::detail
