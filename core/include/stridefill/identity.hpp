/// \file
/// The options of `set_identity`.
#pragma once

#include <cstdint>

#include <stridefill/value.hpp>

namespace stridefill {

/// Which elements of a matrix `set_identity` writes. The diagonal is always among them.
enum class Part {
  full,   ///< All of them.
  upper,  ///< The diagonal, and those above it.
  lower   ///< The diagonal, and those below it.
};

/// The options of `set_identity`. Each setter returns the object, so that calls chain. Either value
/// may be `per_channel`.
class Identity {
 public:
  /// What the setters have set.
  struct Settings {
    Value diagonal = 1;       ///< The value on the diagonal.
    Value off_diagonal = 0;   ///< The value elsewhere.
    std::int64_t offset = 0;  ///< How many columns to the right the diagonal lies.
    Part part = Part::full;   ///< Which elements are written.
    bool has_axes = false;    ///< Whether `axes` was called.
    int row_axis = 0;         ///< The axis of the row index, if it was.
    int column_axis = 0;      ///< The axis of the column index, if it was.
  };

  /// The plain identity: 1 on the main diagonal, and 0 elsewhere.
  // Not defaulted: `Identity()` would then zero the values' unused room.
  Identity() noexcept {}  // NOLINT(modernize-use-equals-default)

  /// The value on the diagonal: 1 unless set.
  Identity& diagonal(const Value& value) noexcept {
    settings_.diagonal = value;
    return *this;
  }

  /// The value elsewhere: 0 unless set.
  Identity& off_diagonal(const Value& value) noexcept {
    settings_.off_diagonal = value;
    return *this;
  }

  /// Puts the diagonal at (i, i + k), as `numpy.eye` does. An offset outside the matrix leaves no
  /// diagonal.
  Identity& offset(std::int64_t k) noexcept {
    settings_.offset = k;
    return *this;
  }

  /// Writes the diagonal and one side of it only.
  Identity& part(Part part) noexcept {
    settings_.part = part;
    return *this;
  }

  /// The matrix axes: the last two that are not channels, unless set.
  Identity& axes(int row_axis, int column_axis) noexcept {
    settings_.has_axes = true;
    settings_.row_axis = row_axis;
    settings_.column_axis = column_axis;
    return *this;
  }

  /// What has been set.
  const Settings& settings() const noexcept { return settings_; }

 private:
  Settings settings_;
};

}  // namespace stridefill
