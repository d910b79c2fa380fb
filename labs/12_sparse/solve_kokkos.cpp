// Lab 12's solver, in Kokkos. The contract is in harness/sparse.hpp, and the handout is README.md.
#include <Kokkos_Core.hpp>

#include "gpulab/host_view.hpp"
#include "gpulab/todo.hpp"
#include "harness/sparse.hpp"

using Vector = Kokkos::View<double*>;

double solve(const Csr<double>& a, const double* b, double* solution, int steps) {
  const int n = a.rows;
  const auto starts = gpulab::copy_to_device(gpulab::HostView<const int*>(a.starts, n + 1));
  const auto columns = gpulab::copy_to_device(gpulab::HostView<const int*>(a.columns, a.entries));
  const auto values = gpulab::copy_to_device(gpulab::HostView<const double*>(a.values, a.entries));
  const Vector x("x", n), r("r", n), p("p", n), q("q", n);  // A new View holds zeros.

  gpulab::todo("Write the three parts, then delete this line.");
  // 1. Copy `b` to r and to p.
  // 2. Take the steps, as the handout gives them.
  // 3. Copy x to `solution`, and return the largest magnitude in r.
  return 0;
}
