#pragma once

#include <cstdint>

#include <stridefill/descriptor.hpp>

namespace stridefill::detail {

/// The work behind `View::reshape`.
STRIDEFILL_EXPORT Descriptor reshape(const Descriptor& array, const IndexList& extents);

/// The work behind `View::diagonal`.
STRIDEFILL_EXPORT Descriptor diagonal(const Descriptor& array, int axis1, int axis2,
                                      std::int64_t offset);

}  // namespace stridefill::detail
