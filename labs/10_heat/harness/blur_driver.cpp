#include "driver/arguments.hpp"
#include "harness/blur.hpp"

void gpulab::driver::drive(const Arguments& arguments) {
  blur(arguments.input<float>("in").data(), arguments.output<float>("out").data(),
       arguments.value<int>("rows"), arguments.value<int>("cols"),
       arguments.input<float>("weights").data(), arguments.value<int>("radius"));
}
