#include <algorithm>

#include "driver/arguments.hpp"
#include "harness/scramble.hpp"

// A real program would allocate once and keep its data there, so that is not timed.
void gpulab::driver::drive(const Arguments& arguments) {
  const auto given = arguments.input<unsigned>("in");
  const auto answer = arguments.output<unsigned>("out");
  const int n = static_cast<int>(given.size());
  unsigned *in = allocate_host(n), *out = allocate_host(n);
  std::copy_n(given.data(), n, in);
  std::copy_n(answer.data(), n, out);  // The poison, which shows what was never written.
  time_only([&] { scramble_all(in, out, n, arguments.value<int>("rounds")); });
  std::copy_n(out, n, answer.data());
  free_host(in);
  free_host(out);
}
