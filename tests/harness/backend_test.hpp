/// \file
/// The fixture of tests that run on every backend of the build.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <stridefill/stridefill.hpp>

#include "player.hpp"
#include "scene.hpp"

namespace stridefill::test {

/// Has a queue on the backend that ends the test's name, as in `Fill.Name/opencl`.
class BackendTest : public testing::TestWithParam<std::string> {
 protected:
  /// Skips a backend that has no device here, unless `STRIDEFILL_EXPECT` lists it.
  void SetUp() override;

  /// What `check` finds wrong: on the backend "host" for any Highway target, on others as they are.
  static std::string on_each_target(const std::function<std::string()>& check);

  /// Plays the scene call by call and as a batch; on the host also on all threads with streaming
  /// stores, and on every Highway target. Each must leave what the oracle leaves.
  testing::AssertionResult conforms(const Scene& scene);

  template <class T>
  Buffer<T> buffer_of(const std::vector<T>& values) const {
    Buffer<T> buffer(queue, {values.size()});
    buffer.upload(values);
    return buffer;
  }

  template <class T>
  static std::vector<T> contents(const Buffer<T>& buffer) {
    std::vector<T> values(buffer.size());
    buffer.download(values);
    return values;
  }

  /// The buffer's memory as elements of `T` in another shape, from element `first` on.
  template <class T, class Stored>
  static View<T> view_as(const Buffer<Stored>& buffer, const IndexList& extents,
                         const Strides& strides = {}, std::int64_t first = 0) {
    Memory memory = buffer.view().descriptor().memory;
    memory.byte_offset += first * static_cast<std::int64_t>(sizeof(T));
    return View<T>(untyped_view(memory, element_of<T>(), extents, strides).descriptor());
  }

  Queue queue = host_queue();
  Stage stage{queue};
};

/// The library's backends and the tests' own.
std::vector<std::string> tested_backends();

/// Whether this build of the library has the backend.
bool is_built(const std::string& backend);

/// Whether the backend's memory is the host's.
bool runs_on_host(const std::string& backend);

inline std::string name_of_backend(const testing::TestParamInfo<std::string>& info) {
  return info.param;
}

}  // namespace stridefill::test

/// Runs the `TEST_P`s of a fixture on every backend.
#define STRIDEFILL_ON_EVERY_BACKEND(Fixture) \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::ValuesIn(tested_backends()), name_of_backend)

/// Declares such a suite with the plain fixture.
#define STRIDEFILL_BACKEND_SUITE(Suite) \
  typedef BackendTest Suite;            \
  STRIDEFILL_ON_EVERY_BACKEND(Suite)
