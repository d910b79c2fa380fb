#pragma once

#include "simulator/runtime/recording/format.hpp"
#include "simulator/runtime/timeline.hpp"

/// Writes the recording. Until start(), each of these does nothing.
namespace gpulab::sim::runtime::recording {

void start(int file);

void put_bytes(const void* first, std::size_t count);
void put_text(std::string_view text);

template <class... Fields>
void put(const Fields&... fields) {
  static_assert((std::is_trivially_copyable_v<Fields> && ...));
  (put_bytes(&fields, sizeof fields), ...);
}

void note_load(const Module& module, int device, std::span<const std::string_view> texts);
/// `step` is kFindKernel or kFindVariable.
void note_find(Step step, const Module& module, std::string_view name);
void note_host_delay(double seconds);
void note_submit(StreamId id, const Stream& stream, const Operation& work);
void note_wait(const VectorClock& point, const DeviceMemory& memory);

/// Before the device works: notes what the host has changed in the memory that they share.
void note_host_writes(const DeviceMemory& memory);
/// After it: a replay makes the device's changes by itself.
void skip_device_writes(const DeviceMemory& memory);

}  // namespace gpulab::sim::runtime::recording
