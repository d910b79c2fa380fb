// Ranks the pages of a tiny web. Each page hands its rank out along its links, which is a product
// with a transposed sparse matrix: many rows add to one element of the result.
#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>
#include <Kokkos_ScatterView.hpp>
#include <cstdio>

constexpr int kPages = 6, kLinks = 2;

void rank_pages() {
  // A DualView is a View, its mirror, and a note of which was changed last.
  Kokkos::DualView<int* [kLinks]> links("links", kPages);
  for (int page = 0; page < kPages; ++page) {
    links.view_host()(page, 0) = (page + 1) % kPages;
    links.view_host()(page, 1) = page / 2;
  }
  links.modify_host();

  Kokkos::DualView<double*> ranks("ranks", kPages);
  const auto rank = ranks.view_device();
  Kokkos::deep_copy(rank, 1.0 / kPages);
  Kokkos::View<double*> next("next", kPages);

  for (int round = 0; round < 20; ++round) {
    links.sync_device();  // It copies in the first round only.
    const auto link = links.view_device();
    Kokkos::deep_copy(next, 0.15 / kPages);

    // A ScatterView adds with atomics on a GPU, and into a copy for each thread on a CPU.
    auto shares = Kokkos::Experimental::create_scatter_view(next);
    Kokkos::parallel_for(
        "share", kPages, KOKKOS_LAMBDA(int page) {
          auto mine = shares.access();
          for (int k = 0; k < kLinks; ++k) mine(link(page, k)) += 0.85 * rank(page) / kLinks;
        });
    Kokkos::Experimental::contribute(next, shares);
    Kokkos::deep_copy(rank, next);
  }

  ranks.modify_device();
  ranks.sync_host();
  for (int page = 0; page < kPages; ++page)
    std::printf("page %d: %.3f\n", page, ranks.view_host()(page));
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  rank_pages();
}
