#include <string>

#include <stridefill.h>

#include "arguments.hpp"
#include "status.hpp"

namespace sf = stridefill;

namespace {

/// Replaces `array` with what `change` makes of its view.
template <class Change>
stridefill_status change_view(const char* operation, stridefill_array* array,
                              const Change& change) noexcept {
  return sf::c::guarded(operation, [&] {
    sf::c::write_array(change(sf::c::to_view("array", array)).descriptor(), array);
  });
}

}  // namespace

stridefill_status stridefill_array_slice(stridefill_array* array, int32_t axis, int64_t begin,
                                         int64_t end, int64_t step) {
  return change_view("array_slice", array, [&](const sf::View<void>& view) {
    return view.slice(axis, begin, end, step);
  });
}

stridefill_status stridefill_array_reshape(stridefill_array* array, size_t rank,
                                           const int64_t* extents) {
  return change_view("array_reshape", array, [&](const sf::View<void>& view) {
    if (rank > sf::max_rank) {
      sf::c::refuse("rank",
                    "is " + std::to_string(rank) + ", more than " + std::to_string(sf::max_rank));
    }
    if (rank != 0) sf::c::required("extents", extents);
    return view.reshape({extents, rank});
  });
}

stridefill_status stridefill_array_diagonal(stridefill_array* array, int32_t row_axis,
                                            int32_t column_axis, int64_t offset) {
  return change_view("array_diagonal", array, [&](const sf::View<void>& view) {
    return view.diagonal(row_axis, column_axis, offset);
  });
}
