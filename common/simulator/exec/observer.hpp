#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "simulator/exec/warp.hpp"

namespace gpulab::sim {

/// The lanes of one memory instruction that fall, legally, in one memory.
struct Access {
  /// From `bytes`. Lanes outside the mask repeat the offset of one inside it.
  Row offsets;
  const Instruction* instruction = nullptr;
  Warp* warp = nullptr;
  Allocation* allocation = nullptr;  ///< For global and constant memory.
  std::byte* bytes = nullptr;
  Mask mask = 0;
  unsigned lanes = 0;     ///< How many are in the mask.
  std::uint32_t low = 0;  ///< The least offset.
  std::uint32_t high = 0;
  /// From each offset to the next, within each eight lanes of a whole warp; if that is known.
  std::uint32_t step = UINT32_MAX;
  Space space = Space::kGlobal;
  bool is_contiguous = false;  ///< Each lane in the mask starts where the lane before it ends.
  bool continues = false;      ///< The same request has already touched this space.

  /// Where the byte lies that comes `position` bytes into each lane's access, less its offset.
  [[nodiscard]] std::byte* bytes_at(unsigned position) const {
    return bytes + (space == Space::kLocal ? interleaved(position, 0) : position);
  }
};

/// What an observer can subscribe to. Each is named after the member of Observer that it calls.
enum class Topic : std::uint8_t {
  kBeginBlock,
  kEndBlock,
  kGlobalWrite,
  kGlobalAccess,
  kSharedAccess,
  kConstantAccess,
  kLocalAccess,
  kCopyArrival,
  kBasicBlock,
  kInstruction,
  kShuffle,
  kFence,
  kWarpBarrier,
  kBlockBarrier,
  kScale,
  kCount
};

/// Watches the blocks that one host thread runs. Every event comes before its effect.
class Observer {
 public:
  virtual ~Observer() = default;

  /// The events that it wants. The others cost it nothing.
  [[nodiscard]] virtual std::vector<Topic> topics() const = 0;

  virtual void begin_block(Block& /*block*/) {}
  virtual void end_block(const Block& /*block*/) {}
  /// A store or an atomic, before any observer sees it as an access.
  virtual void global_write(const Access& /*access*/) {}
  virtual void global_access(const Access& /*access*/) {}
  virtual void shared_access(const Access& /*access*/) {}
  virtual void constant_access(const Access& /*access*/) {}
  /// The offsets are into Warp::stacks, and interleaved.
  virtual void local_access(const Access& /*access*/) {}
  /// A lane has waited for its asynchronous copy.
  virtual void copy_arrival(const Warp& /*warp*/, const AsyncCopy& /*copy*/) {}
  /// Some lanes of the warp are about to run the basic block that starts at `pc`.
  virtual void basic_block(const Warp& /*warp*/, std::uint32_t /*pc*/) {}
  /// Any instruction, but only while Warp::watched is set.
  virtual void instruction(const Instruction& /*instruction*/, Warp& /*warp*/, Mask /*mask*/) {}
  /// Each lane reads from lane `from[lane]`; for those in `undefined`, that lane takes no part.
  virtual void shuffle(const Instruction& /*instruction*/, Warp& /*warp*/, Mask /*mask*/,
                       const Row& /*from*/, Mask /*undefined*/) {}
  virtual void fence(const Instruction& /*instruction*/, const Warp& /*warp*/, Mask /*mask*/) {}
  virtual void warp_barrier(const Warp& /*warp*/, Mask /*mask*/) {}
  /// `warps` has a bit for each warp that arrived. Their groups still wait at the barrier.
  virtual void block_barrier(const Block& /*block*/, Mask /*warps*/) {}
  /// Each block since the last call stands for `weight` blocks of the grid. It is not 1 only in a
  /// sample. The last call comes when the launch ends.
  virtual void scale(double /*weight*/) {}
};

/// One host thread's observers. They hear of an event in the order in which they were added.
class Observers {
 public:
  template <typename Kind, typename... Arguments>
  Kind& add(Arguments&&... arguments) {
    auto observer = std::make_unique<Kind>(std::forward<Arguments>(arguments)...);
    Kind& added = *observer;
    owned_.push_back(std::move(observer));
    for (const Topic topic : added.topics())
      subscribers_[static_cast<std::size_t>(topic)].push_back(&added);
    return added;
  }

  [[nodiscard]] const std::vector<Observer*>& of(Topic topic) const {
    return subscribers_[static_cast<std::size_t>(topic)];
  }

 private:
  std::array<std::vector<Observer*>, static_cast<std::size_t>(Topic::kCount)> subscribers_;
  std::vector<std::unique_ptr<Observer>> owned_;
};

}  // namespace gpulab::sim
