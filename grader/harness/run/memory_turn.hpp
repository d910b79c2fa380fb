/// @file
/// Keeps the steps of one exercise's check that need the most memory from running side by side.
#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <string>

namespace gpulab {

/// A lock on the exercise's file, which every process of its check knows. Where that cannot be
/// locked, as on some network drives, nobody waits.
class MemoryTurn {
 public:
  enum Step { kCompile = LOCK_SH, kLargestCase = LOCK_EX };

  MemoryTurn(const std::string& source, Step step)
      : file_(open(source.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (file_ >= 0) flock(file_, step);
  }
  MemoryTurn(const MemoryTurn&) = delete;
  MemoryTurn& operator=(const MemoryTurn&) = delete;
  ~MemoryTurn() {
    if (file_ >= 0) close(file_);
  }

 private:
  int file_;
};

}  // namespace gpulab
