#include "kernels/host/cpu.hpp"

#include <unistd.h>

namespace stridefill::detail::host {

Cpu examine_cpu() noexcept {
  Cpu cpu;
#ifdef _SC_LEVEL3_CACHE_SIZE
  const auto read = [](int name, int64_t& bytes) {
    if (const int64_t reported = sysconf(name); reported > 0) bytes = reported;
  };
  read(_SC_LEVEL1_DCACHE_SIZE, cpu.first_level_bytes);
  read(_SC_LEVEL2_CACHE_SIZE, cpu.second_level_bytes);
  read(_SC_LEVEL3_CACHE_SIZE, cpu.last_level_bytes);
#endif
#ifdef __x86_64__
  __builtin_cpu_init();
  cpu.streams_slowly = __builtin_cpu_is("skylake-avx512") || __builtin_cpu_is("cascadelake") ||
                       __builtin_cpu_is("cooperlake");
  cpu.needs_eager_prefetches = __builtin_cpu_is("amd");
#endif
  return cpu;
}

}  // namespace stridefill::detail::host
