#include "driver/arguments.hpp"
#include "harness/scan.hpp"

void gpulab::driver::drive(const Arguments& arguments) {
  radix_sort(arguments.input<unsigned>("in").data(), arguments.output<unsigned>("out").data(),
             arguments.value<int>("n"), arguments.value<int>("bits"));
}
