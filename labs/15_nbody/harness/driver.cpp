#include "driver/arguments.hpp"
#include "harness/nbody.hpp"

void gpulab::driver::drive(const Arguments& arguments) {
  const auto start = arguments.input<Body>("start");
  nbody(start.data(), arguments.output<Body>("end").data(), static_cast<int>(start.size()),
        arguments.value<int>("steps"), arguments.value<float>("dt"));
}
