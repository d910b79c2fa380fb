#include "views/compare/published_pairs.hpp"

#include <fmt/core.h>

namespace gpulab {
namespace {

struct PublishedPair {
  const char* card;
  // MB/s of Copy, Triad and Dot, as published and rounded to whole numbers.
  std::array<double, 3> cuda;
  std::array<double, 3> kokkos;
};

// Each comment names the two files, in benchmarking/YEAR/babelstream/results.
constexpr std::array<PublishedPair, 3> kPublishedPairs{{
    // babelstream-v100_nvhpc-22.7_{cuda,kokkos}.out
    {"V100, 2022", {811328, 850662, 892681}, {814895, 848845, 666913}},
    // babelstream-a100_nvhpc-22.7_{cuda,kokkos}.out0
    {"A100 40 GB, 2022", {1391471, 1398552, 1326670}, {1388367, 1394295, 1193352}},
    // babelstream-a100_80g_nvhpc-23.5_{cuda,kokkos}.out
    {"A100 80 GB, 2023", {1746537, 1772410, 1742936}, {1701572, 1764894, 1337020}},
}};

}  // namespace

Table published_pairs_table() {
  Table table{.caption = "Measured on real cards, with BabelStream",
              .header = {"card", "Copy", "Triad", "Dot"}};
  for (const PublishedPair& pair : kPublishedPairs) {
    std::vector<std::string>& row = table.rows.emplace_back(1, pair.card);
    for (std::size_t kernel = 0; kernel < pair.cuda.size(); ++kernel)
      row.push_back(fmt::format("{:.2f}×", pair.cuda[kernel] / pair.kokkos[kernel]));
  }
  return table;
}

}  // namespace gpulab
