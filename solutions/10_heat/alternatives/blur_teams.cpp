// The weights go into scratch beside a larger tile, and threads and vector lanes share its rows.
#include <Kokkos_Core.hpp>

#include "gpulab/host_view.hpp"
#include "harness/blur.hpp"

using Team = Kokkos::TeamPolicy<>::member_type;

void blur(const float* in, float* out, int rows, int cols, const float* weights, int radius) {
  const int span = 2 * radius + 1, side = 32 + 2 * radius, across = (cols + 31) / 32;
  const auto picture = gpulab::copy_to_device(gpulab::HostView<const float**>(in, rows, cols));
  const auto factors = gpulab::copy_to_device(gpulab::HostView<const float*>(weights, span * span));
  const Kokkos::View<float**, Kokkos::LayoutRight> result("result", rows, cols);

  const std::size_t bytes = sizeof(float) * (side * side + span * span);
  Kokkos::TeamPolicy<> policy((rows + 31) / 32 * across, Kokkos::AUTO, 32);
  Kokkos::parallel_for(
      "blur", policy.set_scratch_size(0, Kokkos::PerTeam(bytes + 8)),
      KOKKOS_LAMBDA(const Team& team) {
        auto* pixels = static_cast<float*>(team.team_shmem().get_shmem(bytes));
        float* square = pixels + side * side;
        const int top = team.league_rank() / across * 32, left = team.league_rank() % across * 32;
        Kokkos::parallel_for(Kokkos::TeamVectorRange(team, span * span),
                             [&](int k) { square[k] = factors(k); });
        Kokkos::parallel_for(Kokkos::TeamVectorRange(team, side * side), [&](int i) {
          pixels[i] = picture(nearest_inside(top + i / side - radius, rows),
                              nearest_inside(left + i % side - radius, cols));
        });
        team.team_barrier();  // Both are full before anyone reads them.
        Kokkos::parallel_for(
            Kokkos::TeamThreadRange(team, Kokkos::min(32, rows - top)), [&](int y) {
              Kokkos::parallel_for(
                  Kokkos::ThreadVectorRange(team, Kokkos::min(32, cols - left)), [&](int x) {
                    float sum = 0;
                    for (int k = 0; k < span * span; ++k)
                      sum += square[k] * pixels[(y + k / span) * side + x + k % span];
                    result(top + y, left + x) = sum;
                  });
            });
      });
  Kokkos::deep_copy(gpulab::HostView<float**>(out, rows, cols), result);
}
