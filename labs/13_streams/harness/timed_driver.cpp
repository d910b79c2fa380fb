#include "driver/arguments.hpp"
#include "harness/scramble.hpp"

void gpulab::driver::drive(const Arguments& arguments) {
  const auto in = arguments.input<unsigned>("in");
  arguments.give("milliseconds",
                 timed_scramble(in.data(), arguments.output<unsigned>("out").data(),
                                static_cast<int>(in.size()), arguments.value<int>("rounds")));
}
