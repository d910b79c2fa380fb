#include "driver/arguments.hpp"
#include "harness/heat.hpp"

void gpulab::driver::drive(const Arguments& arguments) {
  heat(arguments.input<float>("start").data(), arguments.output<float>("end").data(),
       arguments.value<int>("rows"), arguments.value<int>("cols"), arguments.value<int>("steps"));
}
