#include "simulator/exec/grid.hpp"

#include <sched.h>

#include <algorithm>
#include <list>
#include <mutex>
#include <system_error>
#include <thread>

#include "simulator/exec/block.hpp"
#include "simulator/exec/sampler.hpp"

namespace gpulab::sim {
namespace {

/// Less work than this is done before another thread has started.
constexpr std::uint64_t kStepsPerThread = 50'000;
constexpr std::uint64_t kStepsPerBatch = 20'000;
constexpr unsigned kMaxInlineDepth = 256;

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void publish(std::atomic<std::uint64_t>& frontier, std::uint64_t block) {
  frontier.store(block);
  frontier.notify_all();
}

}  // namespace

RunningGrid::RunningGrid(const KernelProgram& code, const LaunchConfig& request,
                         DeviceMemory& device_memory, const LaunchOptions& launch_options,
                         bool can_restart)
    : program(code),
      launch(request),
      memory(device_memory),
      options(launch_options),
      restartable(can_restart),
      thread_ids((launch.block.count() + kWarpSize - 1) / kWarpSize) {
  if (restartable && !launch.cooperative && launch.grid.count() >= 3 && options.sample_steps == 0)
    threads_ = std::min(options.threads != 0 ? options.threads : usable_cores(), kMaxThreads);
  Dim3 id{0, 0, 0};
  for (std::uint32_t thread = 0; thread < launch.block.count(); ++thread) {
    auto& [x, y, z] = thread_ids[thread / kWarpSize];
    x[thread % kWarpSize] = id.x;
    y[thread % kWarpSize] = id.y;
    z[thread % kWarpSize] = id.z;
    if (++id.x < launch.block.x) continue;
    id = id.y + 1 < launch.block.y ? Dim3{0, id.y + 1, id.z} : Dim3{0, 0, id.z + 1};
  }
}

void RunningGrid::run(const AddObservers& add_observers) {
  add_worker(add_observers);
  try {
    if (launch.grid.count() != 0 && launch.block.count() != 0) run_blocks(add_observers);
  } catch (const Stopped&) {
    require_one_thread();  // later blocks have run, which should not have
  }
  for (const Worker& worker : workers) {
    for (Observer* observer : worker.observers.of(Topic::kScale)) observer->scale(1);
  }
}

void RunningGrid::run_blocks(const AddObservers& add_observers) {
  auto first = std::make_unique<Block>(*this, workers[0], 0);
  if (options.sample_steps != 0 && !launch.cooperative) {
    if (!run_sample(*first)) run_in_order(std::move(first), false);
    return;
  }
  first->start(0);
  const bool finished = first->run();
  const std::uint64_t others = launch.grid.count() - 1;
  const bool mostly_in_turn = first->has_turn && first->steps_before_turn < first->steps / 2;
  if (!finished || mostly_in_turn || workers[0].findings.has_errors()) threads_ = 1;
  threads_ = std::min<std::uint64_t>({threads_, others, first->steps * others / kStepsPerThread});
  if (threads_ > 1) {
    run_in_parallel(*first, add_observers);
  } else {
    run_in_order(std::move(first), finished);
  }
}

void RunningGrid::report_progress(std::uint64_t blocks_done) const {
  if (options.on_progress) options.on_progress(blocks_done, launch.grid.count());
}

Worker& RunningGrid::add_worker(const AddObservers& add_observers) {
  Worker& worker = workers.emplace_back();
  add_observers(worker.observers);
  worker.executions.resize(program.code.size());
  worker.last_allocation.resize(program.code.size());
  return worker;
}

// A block runs to its end unless it waits for another. Only then do more become resident.
void RunningGrid::run_in_order(std::unique_ptr<Block> latest, bool latest_finished) {
  std::uint64_t next = latest->index + 1;
  std::list<std::unique_ptr<Block>> waiting;
  std::list<std::unique_ptr<Block>> idle;
  (latest_finished ? idle : waiting).push_back(std::move(latest));
  const std::uint64_t blocks = launch.grid.count();
  const std::uint64_t resident = launch.cooperative ? blocks : std::max(launch.resident_blocks, 1U);
  std::uint64_t shared_steps = 0;  // since a block last finished, or made progress
  std::uint64_t all_steps = 0;     // since a block last finished
  const Block* leader = nullptr;
  while (next < blocks || !waiting.empty()) {
    if (next < blocks && waiting.size() < resident) {
      if (idle.empty()) idle.push_back(std::make_unique<Block>(*this, workers[0], waiting.size()));
      waiting.splice(waiting.begin(), idle, idle.begin());
      waiting.front()->start(next++);
    }
    Block& block = *waiting.front();
    // Blocks that wait for each other share a budget, which mere spinning uses up faster.
    if (shared_steps / 2 > options.step_budget)
      block.step_limit = std::min(block.step_limit, block.steps);
    const std::uint64_t steps = block.steps;
    const std::uint64_t barriers = block.barriers_passed;
    const std::uint64_t changes = block.atomic_changes;
    if (block.run()) {
      idle.splice(idle.begin(), waiting, waiting.begin());
      shared_steps = all_steps = 0;
      leader = nullptr;
      report_progress(next - waiting.size());
      continue;
    }
    all_steps += block.steps - steps;
    if (block.atomic_changes != changes) {
      shared_steps = 0;
      if (leader == nullptr) leader = &block;
    } else {
      shared_steps += (block.steps - steps) * (block.barriers_passed == barriers ? 8 : 1);
      if (leader == &block) leader = nullptr;
    }
    // One block that makes progress gets half of all steps. So it ends, or uses up its own budget.
    const bool runs_on = &block == leader && 2 * block.steps < all_steps;
    if (block.steps <= block.step_limit && !runs_on)
      waiting.splice(waiting.end(), waiting, waiting.begin());
  }
}

void RunningGrid::run_in_parallel(Block& first, const AddObservers& add_observers) {
  const std::uint64_t fair_share = launch.grid.count() / (threads_ * 8) + 1;
  const std::uint64_t batch =
      first.has_turn ? 1 : std::min(fair_share, kStepsPerBatch / first.steps + 1);
  while (workers.size() < threads_) add_worker(add_observers);
  parallel_ = true;

  std::exception_ptr failure;
  const auto run_worker = [&](Worker& worker) {
    try {
      Block block(*this, worker, 0);
      work(block, batch);
    } catch (...) {
      if (!abandoned_.exchange(true)) failure = std::current_exception();
    }
    publish(worker.frontier, UINT64_MAX);
  };
  std::vector<std::thread> helpers;
  helpers.reserve(threads_);
  for (unsigned i = 1; i < threads_; ++i) {
    try {
      helpers.emplace_back(run_worker, std::ref(workers[i]));
    } catch (const std::system_error&) {
      publish(workers[i].frontier, UINT64_MAX);  // the others do its share
    }
  }
  run_worker(workers[0]);
  for (std::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

void RunningGrid::work(Block& block, std::uint64_t batch) {
  const std::uint64_t blocks = launch.grid.count();
  for (std::uint64_t first = 0; (first = next_block_.fetch_add(batch)) < blocks;) {
    publish(block.worker.frontier, first);
    if (&block.worker == &workers.front()) report_progress(first);
    for (std::uint64_t index = first; index < std::min(first + batch, blocks); ++index) {
      if (is_abandoned()) return;
      block.start(index);
      if (!block.run()) throw Restart(Restart::kOrderMatters);
    }
  }
}

void RunningGrid::wait_for_turn(Block& block) {
  block.has_turn = true;
  block.steps_before_turn = block.steps;
  if (!parallel_) return;
  for (Worker& other : workers) {
    if (&other == &block.worker) continue;
    for (std::uint64_t seen = 0; (seen = other.frontier.load()) <= block.index;) {
      other.frontier.wait(seen);
    }
  }
  if (abandoned_) throw Stopped();
}

ThreadSite RunningGrid::site(std::uint32_t pc, std::uint64_t block, std::uint32_t thread) const {
  const Instruction& instruction = program.code[pc];
  ThreadSite site{.block = coordinates(block, launch.grid),
                  .thread = coordinates(thread, launch.block),
                  .access = instruction.access,
                  .is_volatile = instruction.semantics == Semantics::kVolatile};
  for (std::uint32_t at = instruction.location; at != 0 && site.frames.size() < kMaxInlineDepth;
       at = program.locations[at].caller) {
    const SourceFile& file = program.files[program.locations[at].file];
    site.frames.push_back({file.path, program.locations[at].line, file.student});
  }
  return site;
}

std::vector<DeviceFinding> RunningGrid::findings() const {
  std::vector<const FindingLog*> logs;
  logs.reserve(workers.size());
  for (const Worker& worker : workers) logs.push_back(&worker.findings);
  return FindingLog::merge(logs);
}

}  // namespace gpulab::sim
