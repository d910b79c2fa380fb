#include "driver/arguments.hpp"
#include "harness/transpose.hpp"

void gpulab::driver::drive(const Arguments& arguments) {
  transpose(arguments.input<float>("in").data(), arguments.output<float>("out").data(),
            arguments.value<int>("rows"), arguments.value<int>("cols"));
}
