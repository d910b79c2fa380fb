#include "cases/run_cases.hpp"

int main(int argc, char** argv) { return gpulab::cases::run_cases(argc, argv); }
