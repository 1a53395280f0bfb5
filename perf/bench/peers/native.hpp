/// \file
/// What `-march=native` gives an expert's loop, in a program that runs on any CPU.
#pragma once

#include "peers/plain_write.hpp"

// Says that the iterations of the next loop are independent. Clang's pragma would also force
// vectors on the loop, so Clang is left to check for overlap at run time.
#if defined(__clang__)
#define PERF_INDEPENDENT
#else
#define PERF_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace perf {

template <class Pointer, Pointer Function>
struct Native;

template <class... Arguments, void (*Function)(Arguments...)>
struct Native<void (*)(Arguments...), Function> {
  [[gnu::flatten]] static void baseline(Arguments... arguments) { Function(arguments...); }

#if defined(__x86_64__)
  [[gnu::flatten, gnu::target("avx2,bmi2")]] static void avx2(Arguments... arguments) {
    Function(arguments...);
  }

  [[gnu::flatten, gnu::target("avx512f,avx512vl,avx512bw,avx512dq,bmi2")]] static void avx512(
      Arguments... arguments) {
    Function(arguments...);
  }

  static auto best() { return uses_avx512() ? avx512 : uses_avx2() ? avx2 : baseline; }
#else
  static auto best() { return baseline; }
#endif
};

/// `Function` and all that it calls, compiled for the vector instructions that stridefill uses.
template <auto Function>
decltype(Function) native() {
  return Native<decltype(Function), Function>::best();
}

}  // namespace perf
