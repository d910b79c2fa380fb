/// @file
/// What passes between the trusted cases and a driver, through inherited files.
/// Both ends come from one build, so the records are plain structs.
#pragma once

#include <array>
#include <cstdint>

namespace gpulab::driver {

constexpr int kRequestFile = 3;      ///< For each call: a Request, its ArgumentHeaders, its inputs.
constexpr int kReplyFile = 4;        ///< A Timings, then the outputs' bytes.
constexpr int kCrashRecordFile = 5;  ///< A CrashRecord, if the driver crashes.
constexpr int kRecordingFile = 6;    ///< In a class, the simulator's recording.

/// A sanitizer may not pass the three files on. This variable then has a folder, and their names.
constexpr const char* kFilesByName = "GPULAB_DRIVER_FILES";

constexpr int kMaxRepetitions = 200;

/// Outputs start full of this byte, which is no likely answer as a float, an integer or a pixel.
constexpr unsigned char kPoison = 0xCD;

using Name = std::array<char, 32>;

struct Request {
  Name operation;
  std::uint32_t argument_count;
  double timing_seconds;  ///< How long to go on repeating the call; 0 calls it once, untimed.
  bool is_last;           ///< Only the last call is replied to.
};

struct ArgumentHeader {
  Name name;
  std::uint64_t bytes;
  bool is_output;
  std::uint64_t sent_bytes;  ///< If an input has more, it repeats these, which are whole pages.
};

/// One entry a repetition.
struct Timings {
  std::uint32_t count;
  double waiting_share;  ///< How long its threads waited for a core, over how long it all took.
  /// Of a call that is made only once: the CPU time of its thread. The simulator leaves out its
  /// own.
  double host_seconds;
  std::array<double, kMaxRepetitions> kernel_seconds;
  std::array<double, kMaxRepetitions> total_seconds;
};

enum class CrashKind : std::uint32_t { kTodo, kException, kOutOfMemory, kSignal, kLabSlip };

/// Where a faulting address lay, relative to the argument that CrashRecord::text names.
enum class Fault : std::uint32_t { kElsewhere, kNull, kBefore, kInside, kAfter };

struct CrashRecord {
  CrashKind kind;
  int signal;
  Fault fault;
  std::uint32_t frame_count;
  std::array<std::uint64_t, 64> frames;  ///< Instruction addresses, innermost first.
  std::array<char, 1024> text;
};

}  // namespace gpulab::driver
