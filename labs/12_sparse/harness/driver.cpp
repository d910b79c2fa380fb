#include "harness/matrix_argument.hpp"

void gpulab::driver::drive(const Arguments& arguments) {
  spmv(matrix_of<float>(arguments), arguments.input<float>("x").data(),
       arguments.output<float>("y").data());
}
