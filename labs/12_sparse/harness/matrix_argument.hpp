/// @file
/// How both drivers get their matrix.
#pragma once

#include "driver/arguments.hpp"
#include "harness/sparse.hpp"

template <class Real>
Csr<Real> matrix_of(const gpulab::driver::Arguments& arguments) {
  const auto starts = arguments.input<int>("starts");
  return {static_cast<int>(starts.size()) - 1,
          arguments.value<int>("cols"),
          starts.back(),
          starts.data(),
          arguments.input<int>("columns").data(),
          arguments.input<Real>("values").data()};
}
