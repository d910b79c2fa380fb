// Lab 15, in CUDA. The contract is in harness/nbody.hpp, and the handout is README.md.
#include "gpulab/todo.hpp"
#include "harness/nbody.hpp"

void nbody(const Body* start, Body* end, int count, int steps, float dt) {
  gpulab::todo("The design is yours.");
}
