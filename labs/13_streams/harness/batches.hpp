/// @file
/// The work on the host. The baselines and the cases share it.
#pragma once

#include <algorithm>

#include "harness/scramble.hpp"

constexpr int kWordsABatch = 64;

/// Scrambles the batch that begins at `first`. A round is made for the whole batch at once, so that
/// the compiler can use the CPU's vectors.
inline void scramble_batch(const unsigned* in, unsigned* out, int n, int rounds, int first) {
  const int count = std::min(kWordsABatch, n - first);
  unsigned words[kWordsABatch] = {};
  std::copy_n(in + first, count, words);
  for (int round = 0; round < rounds; ++round) {
    for (unsigned& word : words) word = stir(word);
  }
  std::copy_n(words, count, out + first);
}

inline void scramble_in_order(const unsigned* in, unsigned* out, int n, int rounds) {
  for (int first = 0; first < n; first += kWordsABatch) scramble_batch(in, out, n, rounds, first);
}
