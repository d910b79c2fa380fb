#include <Kokkos_Core.hpp>

#include "gpulab/host_view.hpp"
#include "harness/sparse.hpp"

using Vector = Kokkos::View<double*>;

double dot(const Vector& u, const Vector& v) {
  double sum;
  Kokkos::parallel_reduce(
      "dot", u.size(), KOKKOS_LAMBDA(int i, double& part) { part += u(i) * v(i); }, sum);
  return sum;
}

// Sets `to` to u + factor v.
void add_scaled(const Vector& to, const Vector& u, double factor, const Vector& v) {
  Kokkos::parallel_for(
      "add", to.size(), KOKKOS_LAMBDA(int i) { to(i) = u(i) + factor * v(i); });
}

double largest_magnitude(const Vector& v) {
  double largest;
  Kokkos::parallel_reduce(
      "largest", v.size(),
      KOKKOS_LAMBDA(int i, double& most) { most = Kokkos::max(most, Kokkos::abs(v(i))); },
      Kokkos::Max<double>(largest));
  return largest;
}

double solve(const Csr<double>& a, const double* b, double* solution, int steps) {
  const int n = a.rows;
  const auto starts = gpulab::copy_to_device(gpulab::HostView<const int*>(a.starts, n + 1));
  const auto columns = gpulab::copy_to_device(gpulab::HostView<const int*>(a.columns, a.entries));
  const auto values = gpulab::copy_to_device(gpulab::HostView<const double*>(a.values, a.entries));
  const Vector x("x", n), r("r", n), p("p", n), q("q", n);  // A new View holds zeros.
  Kokkos::deep_copy(r, gpulab::HostView<const double*>(b, n));
  Kokkos::deep_copy(p, r);

  // These rows have five entries, which are too few to share among lanes.
  const auto multiply_row = KOKKOS_LAMBDA(int row) {
    double sum = 0;
    for (int k = starts(row); k < starts(row + 1); ++k) sum += values(k) * p(columns(k));
    q(row) = sum;
  };
  double rr = dot(r, r);
  for (int step = 0; step < steps; ++step) {
    Kokkos::parallel_for("spmv", n, multiply_row);
    const double alpha = rr / dot(p, q);
    add_scaled(x, x, alpha, p);
    add_scaled(r, r, -alpha, q);
    const double next_rr = dot(r, r);
    add_scaled(p, r, next_rr / rr, p);
    rr = next_rr;
  }

  Kokkos::deep_copy(gpulab::HostView<double*>(solution, n), x);
  return largest_magnitude(r);
}
