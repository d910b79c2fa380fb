#include "driver/arguments.hpp"
#include "harness/scan.hpp"

void gpulab::driver::drive(const Arguments& arguments) {
  scan(arguments.input<unsigned>("in").data(), arguments.output<unsigned>("out").data(),
       arguments.value<int>("n"));
}
