// Moves n bodies through two steps, beside serial C++.
#include "harness/gravity.hpp"
#include "speedup.hpp"

int main(int argc, char** argv) {
  const Device device(argc, argv);
  const int n = size_from(argc, argv, 16384, 65536), steps = 2;
  const float dt = 0.01F;
  std::vector<Body> start, expected, end(n);
  for (int i = 0; i < n; ++i) {
    const auto place = random_numbers<float>(3, 1000);
    start.push_back({place[0] / 1000, place[1] / 1000, place[2] / 1000, 1.0F / n, 0, 0, 0});
  }

  const auto serial = [&] { expected = moved(start, steps, dt); };
  const auto parallel = [&] { nbody(start.data(), end.data(), n, steps, dt); };
  const auto agree = [](const Body& a, const Body& b) {
    return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z) <= 1e-5F &&
           std::hypot(a.vx - b.vx, a.vy - b.vy, a.vz - b.vz) <= 1e-5F;
  };
  return compare(serial, parallel,
                 [&] { return std::equal(end.begin(), end.end(), expected.begin(), agree); });
}
