#include "simulator/checks/undo_log.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

namespace gpulab::sim {
namespace {

std::string shortened(std::span<const char> bytes) {
  constexpr std::size_t kPeriod = 8;
  const bool repeats = bytes.size() > kPeriod &&
                       std::memcmp(bytes.data(), &bytes[kPeriod], bytes.size() - kPeriod) == 0;
  return {bytes.data(), repeats ? kPeriod : bytes.size()};
}

void fill_by_repeating(std::span<char> bytes, const std::string& pattern) {
  for (std::size_t at = 0; at < bytes.size(); at += pattern.size())
    pattern.copy(&bytes[at], bytes.size() - at);
}

}  // namespace

UndoLog::UndoLog(Allocation& allocation)
    : allocation_(allocation),
      states_((allocation.size + kPageBytes - 1) / kPageBytes),
      pages_(states_.size()) {}

void UndoLog::save(const Access& write) {
  const unsigned last_byte = write.instruction->access_bytes - 1;
  if (write.low / kPageBytes == (write.high + last_byte) / kPageBytes)
    return save_page(write.low / kPageBytes);
  for (const unsigned lane : Lanes{write.mask}) {
    save_page(write.offsets[lane] / kPageBytes);
    save_page((write.offsets[lane] + last_byte) / kPageBytes);
  }
}

void UndoLog::save_page(std::size_t index) {
  std::atomic<State>& state = states_[index];
  while (state.load(std::memory_order_acquire) != kSaved) {
    if (State expected = kUntouched; !state.compare_exchange_strong(expected, kBeingSaved)) {
      std::this_thread::yield();
      continue;
    }
    try {
      pages_[index] = std::make_unique<Page>(
          Page{shortened(bytes_of(index)), shortened(written_bits_of(index))});
    } catch (const std::bad_alloc&) {
      state = kUntouched;  // Others may be waiting.
      throw;
    }
    state.store(kSaved, std::memory_order_release);
  }
}

void UndoLog::roll_back() {
  for (std::size_t index = 0; index < pages_.size(); ++index) {
    if (!pages_[index]) continue;
    fill_by_repeating(bytes_of(index), pages_[index]->bytes);
    fill_by_repeating(written_bits_of(index), pages_[index]->written);
  }
}

std::span<char> UndoLog::bytes_of(std::size_t index) const {
  return {reinterpret_cast<char*>(allocation_.bytes) + index * kPageBytes,
          std::min(kPageBytes, allocation_.size - index * kPageBytes)};
}

std::span<char> UndoLog::written_bits_of(std::size_t index) const {
  const std::span<std::uint64_t> rest = allocation_.written.words().subspan(index * kPageWords);
  return {reinterpret_cast<char*>(rest.data()), std::min(kPageWords, rest.size()) * sizeof rest[0]};
}

}  // namespace gpulab::sim
