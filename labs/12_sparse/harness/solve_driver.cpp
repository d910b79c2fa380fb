#include "harness/matrix_argument.hpp"

void gpulab::driver::drive(const Arguments& arguments) {
  arguments.give("residual",
                 solve(matrix_of<double>(arguments), arguments.input<double>("b").data(),
                       arguments.output<double>("x").data(), arguments.value<int>("steps")));
}
