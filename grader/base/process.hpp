/// @file
/// Runs another program within limits. No shell is involved, so arguments stay as they are.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace gpulab {

/// For `GLIBC_TUNABLES`. With small pages, a tenth of a compiler's time goes to page faults, and
/// most of a large case's.
constexpr const char* kHugePages = "glibc.malloc.hugetlb=1";

/// For a process together with all that it starts. Zero means no limit.
struct Limits {
  double cpu_seconds = 0;   ///< Over all threads. Unlike wall time, a busy machine leaves it alone.
  double idle_seconds = 0;  ///< With every thread asleep, in all.
  double wall_seconds = 0;
  std::size_t resident_bytes = 0;
  std::size_t address_bytes = 0;  ///< For each process, so it also reaches a compiler's children.
  std::size_t output_bytes = 0;
  std::size_t file_bytes = 0;
  std::size_t disk_bytes = 0;  ///< In the command's scratch folders.
  std::size_t threads = 0;

  bool operator==(const Limits&) const = default;
};

enum class Exceeded { kNothing, kCpu, kIdle, kWall, kMemory, kOutput, kDisk, kThreads };

struct Command {
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;  ///< On top of this process's own.
  fs::path directory;                              ///< Empty for the current one.
  Limits limits;
  std::vector<int> files;       ///< Become descriptors 3, 4, …
  bool shares_streams = false;  ///< Use our standard input and outputs, and capture nothing.
  bool inherits_environment = true;
  std::vector<fs::path> scratch;  ///< The folders that it is meant to write in.
  unsigned user = 0;              ///< Who to become, which only root may ask; 0 for nobody else.
  std::string filter;             ///< A seccomp program to run under.
  std::function<void(int process_id)> on_start;
};

struct Finished {
  int exit_code = 0;  ///< 128 plus the signal's number, if one ended it.
  int signal = 0;
  Exceeded exceeded = Exceeded::kNothing;
  std::string output;  ///< Both streams; of a long one, the start and the end.
  double wall_seconds = 0;

  bool succeeded() const { return exit_code == 0 && exceeded == Exceeded::kNothing; }
};

/// Waits for the program, and ends whatever it left running. Past a limit the program gets
/// SIGXCPU, so that it can say where it was, and SIGKILL a moment later. Throws KitError if it
/// cannot be started.
Finished run_process(const Command& command);

}  // namespace gpulab
