#include "driver/arguments.hpp"
#include "harness/matmul_half.hpp"

void gpulab::driver::drive(const Arguments& arguments) {
  matmul_half(arguments.input<float>("a").data(), arguments.input<float>("b").data(),
              arguments.output<float>("c").data(), arguments.value<int>("rows"),
              arguments.value<int>("inner"), arguments.value<int>("cols"));
}
