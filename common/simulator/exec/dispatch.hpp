#pragma once

#include <cstdlib>

namespace gpulab::sim {

#if defined(__x86_64__)

/// Setting GPULAB_SIM_BASELINE lets the tests reach the code that older processors run.
inline bool use_avx2() {
  static const bool usable = [] {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi2") && std::getenv("GPULAB_SIM_BASELINE") == nullptr;
  }();
  return usable;
}

template <auto Function, typename Result, typename... Arguments>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]] Result with_avx2(Arguments... arguments) {
  return Function(arguments...);
}

template <auto Function, typename Result, typename... Arguments>
auto choose_version(Result (*baseline)(Arguments...)) {
  return use_avx2() ? &with_avx2<Function, Result, Arguments...> : baseline;
}

/// A copy of `Function` and all that it calls compiled for AVX2, if this processor has that.
template <auto Function, auto Otherwise = Function>
auto fastest() {
  return choose_version<Function>(Otherwise);
}

#else

template <auto Function, auto Otherwise = Function>
auto fastest() {
  return Function;
}

#endif

}  // namespace gpulab::sim
