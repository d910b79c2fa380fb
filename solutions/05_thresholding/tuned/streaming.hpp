/// @file
/// Thresholding that writes past the caches.
///
/// An ordinary store first reads its cache line from memory, so a pixel costs three bytes of
/// traffic. A streaming store replaces a whole line unread, and a pixel costs two.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "gpulab/simd.hpp"
#include "harness/image_shape.hpp"

/// With AVX-512 this is a whole cache line, which then leaves the core in one piece.
using Pixels [[gnu::vector_size(gpulab::kVectorBytes)]] = std::uint8_t;

#ifdef __SSE2__
inline void stream(std::uint8_t* to, Pixels pixels) {
#if defined(__AVX512F__)
  _mm512_stream_si512(reinterpret_cast<__m512i*>(to), reinterpret_cast<__m512i>(pixels));
#elif defined(__AVX__)
  _mm256_stream_si256(reinterpret_cast<__m256i*>(to), reinterpret_cast<__m256i>(pixels));
#else
  _mm_stream_si128(reinterpret_cast<__m128i*>(to), reinterpret_cast<__m128i>(pixels));
#endif
}
/// Streaming stores are weakly ordered: without this, another thread might not see them yet.
inline void finish_streaming() { _mm_sfence(); }
#else
inline void stream(std::uint8_t* to, Pixels pixels) { std::memcpy(to, &pixels, sizeof pixels); }
inline void finish_streaming() {}
#endif

/// Only whole cache lines of `out` are streamed.
inline void threshold_row(const std::uint8_t* in, std::uint8_t* out, int width, std::uint8_t level,
                          bool is_streamed) {
  constexpr int kLine = 64;
  const int head = std::min<int>(width, -reinterpret_cast<std::uintptr_t>(out) % kLine);
  const int tail = width - (width - head) % kLine;

  for (int x = 0; x < head; ++x) out[x] = in[x] > level ? 255 : 0;
  for (int line = head; line < tail; line += kLine) {
    __builtin_prefetch(in + line + 32 * kLine);  // The CPU's own prefetcher stops at each page.
    for (std::size_t x = 0; x < kLine; x += sizeof(Pixels)) {
      Pixels pixels;
      std::memcpy(&pixels, in + line + x, sizeof pixels);
      pixels = reinterpret_cast<Pixels>(pixels > level);  // True is a lane full of ones: 255.
      if (is_streamed) {
        stream(out + line + x, pixels);
      } else {
        std::memcpy(out + line + x, &pixels, sizeof pixels);
      }
    }
  }
  for (int x = tail; x < width; ++x) out[x] = in[x] > level ? 255 : 0;
}

/// As threshold(), on all of OpenMP's threads.
inline void threshold_streaming(const std::uint8_t* in, std::uint8_t* out, ImageShape shape,
                                std::uint8_t level) {
  // A smaller image is better left in the cache, for whoever reads it next.
  const bool is_streamed = shape.bytes() > (std::size_t{16} << 20);
#pragma omp parallel
  {
#pragma omp for schedule(guided, 16) nowait
    for (int y = 0; y < shape.height; ++y) {
      threshold_row(in + y * shape.pitch, out + y * shape.pitch, shape.width, level, is_streamed);
    }
    finish_streaming();
  }
}
