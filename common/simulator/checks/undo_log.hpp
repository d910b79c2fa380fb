#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "simulator/exec/observer.hpp"

namespace gpulab::sim {

/// Keeps each page of an allocation as it was before a launch first wrote to it.
class UndoLog {
 public:
  explicit UndoLog(Allocation& allocation);

  /// Thread-safe.
  void save(const Access& write);
  void roll_back();

 private:
  static constexpr std::size_t kPageBytes = 4096;
  static constexpr std::size_t kPageWords = kPageBytes / WrittenBytes::kBytesPerWord;
  enum State : std::uint8_t { kUntouched, kBeingSaved, kSaved };

  /// An output usually starts as one value over and over. Such bytes are kept only once.
  struct Page {
    std::string bytes;
    std::string written;
  };

  void save_page(std::size_t index);
  [[nodiscard]] std::span<char> bytes_of(std::size_t index) const;
  [[nodiscard]] std::span<char> written_bits_of(std::size_t index) const;

  Allocation& allocation_;
  std::vector<std::atomic<State>> states_;
  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace gpulab::sim
