#include "simulator/checks/unwritten.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/exec/addressing.hpp"
#include "simulator/exec/fresh_pattern.hpp"

namespace gpulab::sim {
namespace {

/// Past this span, testing each lane is quicker than testing everything between them.
constexpr std::uint32_t kDenseSpan = 1024;
/// Checking one read costs about as much as scanning the written bits of this many bytes.
constexpr std::size_t kBytesPerRead = 4096;

/// Calls `visit(row, position, size)` for each row that a load fills or a store empties.
template <typename Visit>
void for_each_piece(const Instruction& instruction, const Visit& visit) {
  const bool stores = instruction.access == AccessKind::kWrite;
  const unsigned size = std::min(instruction.type.bytes(), 4U);
  unsigned position = 0;
  for (const Operand& operand :
       stores ? instruction.sources().subspan(1) : instruction.destinations()) {
    for (unsigned i = 0; i < instruction.type.bytes() / size; ++i, position += size)
      visit(operand.row + i, position, size);
  }
}

/// Libraries compute with whatever lies in their own scratch memory and in idle lanes, and then
/// leave those results out.
bool is_in_student_code(const TaintOrigin& origin, const KernelProgram& program) {
  if (origin.source_pc == TaintOrigin::kVariable)
    return is_students_arithmetic(program.code[origin.use_pc], program);
  if (origin.is_shuffle(program)) return !program.is_library_code(origin.use_pc);
  return !origin.in_scratch || !program.is_library_code(origin.source_pc);
}

void report_use(TaintOrigin origin, std::uint32_t pc, const Warp& warp, unsigned lane) {
  const Block& block = *warp.block;
  if (origin.use_pc == TaintOrigin::kUnused) origin.use_pc = pc;
  if (!is_in_student_code(origin, block.program)) return;
  if (origin.source_pc == TaintOrigin::kVariable)
    return block.report(Problem::kUninitialized, origin.use_pc, warp, lane_bit(lane), [](auto&) {});
  const Instruction& source = block.program.code[origin.source_pc];
  const bool shuffled = source.flow == Flow::kShuffle;
  block.report(shuffled ? Problem::kShuffleFromOutside : Problem::kUninitialized,
               shuffled ? origin.source_pc : origin.use_pc, warp, lane_bit(lane),
               [&](DeviceFinding& finding) {
                 finding.other =
                     block.site(shuffled ? origin.use_pc : origin.source_pc, warp.thread(lane));
                 if (!shuffled) finding.place = describe_place(source, warp, lane, origin.address);
               });
}

void report_store(const TaintOrigin& origin, const Allocation& to, const Warp& warp,
                  unsigned lane) {
  const Block& block = *warp.block;
  const FindingLog::Key key(Problem::kUninitialized, origin.use_pc, to.id, 0);
  block.worker.findings.add(key, block.index, 1, [&](DeviceFinding& finding) {
    finding.site = block.site(origin.use_pc, warp.thread(lane));
    finding.other = block.site(origin.source_pc, warp.thread(lane));
    finding.place =
        describe_place(block.program.code[origin.source_pc], warp, lane, origin.address);
    finding.stored_in = to.id;
  });
}

/// One instruction's effect on the taint of a warp.
class Propagation {
 public:
  Propagation(const Instruction& instruction, Warp& warp, Taint& taint, Mask mask)
      : in_(instruction), warp_(warp), taint_(taint), mask_(mask) {}

  /// Reports the tainted lanes of an operand that decides something.
  void consume(const Operand& operand, bool only_computed = false) {
    Mask reported = 0;
    for (std::uint32_t row = operand.row; row < operand.row + operand.rows; ++row) {
      for (const unsigned lane : Lanes{taint_.lanes(row) & mask_ & ~reported}) {
        const TaintOrigin& origin = taint_.origins(row)[lane];
        if (only_computed && may_be_stored(origin, lane)) continue;
        if (const Allocation* to = only_computed ? where_it_stays_unset(origin, lane) : nullptr) {
          report_store(origin, *to, warp_, lane);
          continue;
        }
        report_use(origin, in_.pc, warp_, lane);
        reported |= lane_bit(lane);
      }
    }
    for (unsigned i = 0; i < operand.rows; ++i)
      taint_.set(warp_, operand.row + i, reported, 0, origins_);
  }

  void run() {
    switch (in_.flow) {
      case Flow::kCompute:
        for (const Operand& source : in_.sources()) take_used(source);
        return give_to_all();
      case Flow::kCopy:
        return copy();
      case Flow::kSelect:
        return select();
      case Flow::kLoad:
      case Flow::kStore:
        return move_through_memory();
      case Flow::kShuffle:
        for (const unsigned i : {0, 2, 3}) consume(in_.source[i]);
        return;
      case Flow::kConsume:
        for (const Operand& source : in_.sources()) consume(source);
        return give_to_all();
    }
  }

 private:
  /// A mere copy may go anywhere. A result may wait in shared memory, as nobody may ever want it.
  [[nodiscard]] bool may_be_stored(const TaintOrigin& origin, unsigned lane) const {
    const KernelProgram& program = warp_.block->program;
    if (origin.use_pc == TaintOrigin::kUnused)
      return !origin.is_shuffle(program) || stores_to_shared(lane);
    return stores_to_shared(lane) && is_in_student_code(origin, program);
  }

  /// The allocation that this stores to, if the value is from global memory and can be followed on.
  /// The host reads pinned and managed memory unseen.
  [[nodiscard]] const Allocation* where_it_stays_unset(const TaintOrigin& origin,
                                                       unsigned lane) const {
    if (in_.flow != Flow::kStore || origin.source_pc == TaintOrigin::kVariable ||
        origin.in_scratch || origin.is_shuffle(warp_.block->program))
      return nullptr;
    const Allocation* to =
        warp_.block->grid.memory.find(warp_.value(in_.source[0], lane) + in_.offset);
    return to == nullptr || to->host_visible() || to->library_scratch ? nullptr : to;
  }

  [[nodiscard]] bool stores_to_shared(unsigned lane) const {
    return in_.flow == Flow::kStore &&
           in_window(warp_.value(in_.source[0], lane) + in_.offset, kSharedWindow);
  }

  void take(std::uint32_t row, Mask lanes) {
    lanes &= taint_.lanes(row) & mask_ & ~tainted_;
    for (const unsigned lane : Lanes{lanes}) origins_[lane] = taint_.origins(row)[lane];
    tainted_ |= lanes;
  }

  void take_used(const Operand& source) {
    const Mask before = tainted_;
    for (unsigned i = 0; i < source.rows; ++i) take(source.row + i, kAllLanes);
    for (const unsigned lane : Lanes{tainted_ & ~before}) {
      if (origins_[lane].use_pc == TaintOrigin::kUnused) origins_[lane].use_pc = in_.pc;
    }
  }

  void give(std::uint32_t row) {
    if (row >= kReservedRows) taint_.set(warp_, row, mask_, tainted_, origins_);
  }

  void give_to_all() {
    for (const Operand& destination : in_.destinations()) {
      for (unsigned i = 0; i < destination.rows; ++i) give(destination.row + i);
    }
  }

  /// Word by word where the words line up. Otherwise a result counts as unset only if all its
  /// parts are, as padding may be among them.
  void copy() {
    std::array<std::uint32_t, 2 * kMaxSources> from{};
    std::array<std::uint32_t, 2 * kMaxDestinations> to{};
    unsigned sources = 0;
    unsigned destinations = 0;
    for (const Operand& source : in_.sources()) {
      for (unsigned i = 0; !source.is_fixed && i < source.rows; ++i)
        from[sources++] = source.row + i;
    }
    for (const Operand& destination : in_.destinations()) {
      for (unsigned i = 0; i < destination.rows; ++i) to[destinations++] = destination.row + i;
    }
    if (sources == destinations) {
      for (unsigned i = 0; i < sources; ++i) {
        tainted_ = 0;
        take(from[i], kAllLanes);
        give(to[i]);
      }
      return;
    }
    Mask everywhere = kAllLanes;
    for (unsigned i = 0; i < sources; ++i) everywhere &= taint_.lanes(from[i]);
    take(from[0], everywhere);
    give_to_all();
  }

  void select() {
    const Mask first = warp_.predicate(in_.source[2]);
    for (unsigned i = 0; i * 4 < in_.type.bytes(); ++i) {
      tainted_ = 0;
      take_used(in_.source[2]);
      take(in_.source[0].row + i, first);
      take(in_.source[1].row + i, ~first);
      give(in_.destination[0].row + i);
    }
  }

  /// Global and shared memory have their say when the access comes; local memory is followed here.
  void move_through_memory() {
    consume(in_.source[0]);
    for (const Operand& value : in_.sources().subspan(1)) consume(value, true);
    give_to_all();
    if (in_.space != Space::kLocal && in_.space != Space::kGeneric) return;
    for_each_piece(in_, [&](std::uint32_t row, unsigned position, unsigned /*size*/) {
      tainted_ = 0;
      for (const unsigned lane : Lanes{mask_}) {
        const std::pair key(lane, warp_.value(in_.source[0], lane) + in_.offset + position);
        if (!in_window(key.second, kLocalWindow)) continue;
        if (in_.flow == Flow::kStore) {
          taint_.spilled.erase(key);
          if (has_lane(taint_.lanes(row), lane)) taint_.spilled[key] = taint_.origins(row)[lane];
        } else if (const auto spill = taint_.spilled.find(key); spill != taint_.spilled.end()) {
          origins_[lane] = spill->second;
          tainted_ |= lane_bit(lane);
        }
      }
      if (in_.flow == Flow::kLoad) give(row);
    });
  }

  const Instruction& in_;
  Warp& warp_;
  Taint& taint_;
  Mask mask_;
  Mask tainted_ = 0;
  Taint::Origins origins_;
};

/// The lanes for which no byte of a piece was written.
Mask unwritten_lanes(const Access& access, const WrittenBytes& written, unsigned position,
                     unsigned size) {
  Mask lanes = 0;
  for (const unsigned lane : Lanes{access.mask}) {
    const std::uint32_t offset = access.offsets[lane] + position;
    if (written.bits(offset, size) != 0) continue;
    if (access.allocation == nullptr || !is_written(*access.allocation, offset)) {
      lanes |= lane_bit(lane);
    }
  }
  return lanes;
}

TaintOrigin origin_of(const Access& access, unsigned lane) {
  return {.address = generic_address(access, access.offsets[lane]),
          .source_pc = access.instruction->pc,
          .in_scratch = access.allocation == nullptr || access.allocation->library_scratch};
}

/// Notes that a store or an atomic has written all its bytes.
void mark_written(const Access& access, WrittenBytes& written) {
  const unsigned size = access.instruction->access_bytes;
  const std::uint32_t span = access.high - access.low + size;
  if (span == size || (access.is_contiguous && span == access.lanes * size)) {
    written.set(access.low, span, true);
  } else if (span > kDenseSpan || !written.all(access.low, span)) {
    for (const unsigned lane : Lanes{access.mask}) written.set(access.offsets[lane], size, true);
  }
}

}  // namespace

std::vector<Topic> UnwrittenChecker::topics() const {
  if (!checks_) return {Topic::kGlobalWrite};
  std::vector topics{Topic::kBeginBlock,  Topic::kGlobalAccess, Topic::kSharedAccess,
                     Topic::kLocalAccess, Topic::kBlockBarrier, Topic::kInstruction,
                     Topic::kShuffle};
  if (!variables_.pcs.empty()) topics.push_back(Topic::kBasicBlock);
  return topics;
}

void UnwrittenChecker::begin_block(Block& block) {
  if (block.slot == blocks_.size())
    blocks_.push_back({.warps = std::vector<Taint>(block.warps.size())});
  blocks_[block.slot].shared.reset(block.shared.size());
  const SharedArray& reserved = block.program.reserved_shared;
  blocks_[block.slot].shared.set(reserved.offset, reserved.size, true);
  blocks_[block.slot].all_shared_written = false;
  blocks_[block.slot].derived.clear();
  for (Taint& taint : blocks_[block.slot].warps) taint.clear();
  if (variables_.rows.empty()) return;
  Taint::Origins origins;
  origins.fill({.source_pc = TaintOrigin::kVariable});
  for (Warp& warp : block.warps) {
    for (const std::uint32_t row : variables_.rows)
      taint_of(warp).set(warp, row, warp.live, warp.live, origins);
  }
}

void UnwrittenChecker::basic_block(const Warp& warp, std::uint32_t pc) {
  const auto use = std::ranges::lower_bound(variables_.pcs, pc);
  if (use == variables_.pcs.end()) return;
  const auto between = std::span(warp.block->program.code).subspan(pc, *use - pc);
  if (std::ranges::any_of(between, [](const auto& in) { return in.control != Control::kNone; }))
    return;
  Mask running = warp.live;
  for (const LaneGroup& group : warp.groups) running &= ~group.lanes;
  warp.block->report(Problem::kUninitialized, *use, warp, running, [](DeviceFinding&) {});
}

// A frame starts as the fresh pattern, so a word that still holds it was never set.
void UnwrittenChecker::local_access(const Access& access) {
  const Instruction& in = *access.instruction;
  Warp& warp = *access.warp;
  // What a sample left out holds the pattern too.
  if (in.access != AccessKind::kRead || in.type.bytes() < 4 ||
      warp.block->grid.memory.has_left_out_output)
    return;
  for_each_piece(in, [&](std::uint32_t row, unsigned position, unsigned /*size*/) {
    Mask lanes = 0;
    for (const unsigned lane : Lanes{access.mask}) {
      if (std::memcmp(access.bytes_at(position) + access.offsets[lane], &kFreshPattern, 4) == 0)
        lanes |= lane_bit(lane);
    }
    if (lanes == 0 || row < kReservedRows) return;
    lanes &= ~taint_of(warp).lanes(row);
    Taint::Origins origins;
    for (const unsigned lane : Lanes{lanes}) {
      origins[lane] = {.address = warp.value(in.source[0], lane) + in.offset,
                       .source_pc = in.pc,
                       .in_scratch = true};
    }
    taint_of(warp).set(warp, row, lanes, lanes, origins);
  });
}

void UnwrittenChecker::block_barrier(const Block& block, Mask /*warps*/) {
  BlockTaint& state = blocks_[block.slot];
  state.all_shared_written = state.all_shared_written || state.shared.all(0, block.shared.size());
}

void UnwrittenChecker::global_write(const Access& access) {
  mark_written(access, access.allocation->written);
}

void UnwrittenChecker::global_access(const Access& access) {
  const AllocationShadow& shadow = *shadows_.of(access).shadow;
  if (shadow.is_recorded() || !shadow.all_written.load(std::memory_order_relaxed))
    check_global(access);
}

[[gnu::noinline]] void UnwrittenChecker::check_global(const Access& access) {
  const Allocation& allocation = *access.allocation;
  ShadowCache::RecentAllocation& recent = shadows_.of(access);
  if (!recent.shadow->is_recorded() && recent.reads++ == allocation.size / kBytesPerRead) {
    const std::size_t first = std::min(allocation.first_valid, allocation.size);
    recent.shadow->all_written =
        first_unwritten(allocation, first, allocation.size - first) == allocation.size;
  }
  check(access);
}

void UnwrittenChecker::shared_access(const Access& access) {
  const bool reads = access.instruction->access == AccessKind::kRead;
  if (!reads || !blocks_[access.warp->block->slot].all_shared_written) check(access);
}

[[gnu::noinline]] void UnwrittenChecker::check(const Access& access) {
  if (access.allocation != nullptr && access.allocation->kind == MemoryKind::kRegistered) return;
  const Instruction& instruction = *access.instruction;
  WrittenBytes& written = access.allocation != nullptr ? access.allocation->written
                                                       : blocks_[access.warp->block->slot].shared;
  if (instruction.access == AccessKind::kWrite) return store(access, written);
  const std::uint32_t span = access.high - access.low + instruction.access_bytes;
  if (span <= kDenseSpan && written.all(access.low, span)) return;
  if (instruction.access == AccessKind::kRead) return load(access, written);
  if (!instruction.overwrites) {
    for (const unsigned lane :
         Lanes{unwritten_lanes(access, written, 0, instruction.access_bytes)}) {
      TaintOrigin origin = origin_of(access, lane);
      origin.in_scratch = false;  // the student's atomicAdd is a library's function too
      report_use(origin, instruction.pc, *access.warp, lane);
    }
  }
  mark_written(access, written);
}

void UnwrittenChecker::load(const Access& access, const WrittenBytes& written) {
  for_each_piece(*access.instruction, [&](std::uint32_t row, unsigned position, unsigned size) {
    const Mask lanes = unwritten_lanes(access, written, position, size);
    if (lanes == 0 || row < kReservedRows) return;
    Taint::Origins origins;
    const auto& derived = blocks_[access.warp->block->slot].derived;
    for (const unsigned lane : Lanes{lanes}) {
      const auto earlier = access.allocation == nullptr
                               ? derived.find(access.offsets[lane] + position)
                               : derived.end();
      origins[lane] = earlier != derived.end() ? earlier->second : origin_of(access, lane);
    }
    taint_of(*access.warp).set(*access.warp, row, lanes, lanes, origins);
  });
}

void UnwrittenChecker::store(const Access& access, WrittenBytes& written) {
  mark_written(access, written);
  if (!access.warp->watched) return;
  for_each_piece(*access.instruction, [&](std::uint32_t row, unsigned position, unsigned size) {
    for (const unsigned lane : Lanes{taint_of(*access.warp).lanes(row) & access.mask}) {
      const std::uint32_t offset = access.offsets[lane] + position;
      written.set(offset, size, false);
      if (access.allocation != nullptr) continue;
      BlockTaint& state = blocks_[access.warp->block->slot];
      const TaintOrigin& origin = taint_of(*access.warp).origins(row)[lane];
      state.all_shared_written = false;
      state.derived.erase(offset);
      // A copy of the student's unwritten input is blamed on that input, and not on the slot.
      const KernelProgram& program = access.warp->block->program;
      const bool is_input = origin.source_pc != TaintOrigin::kVariable && !origin.in_scratch &&
                            !program.is_library_code(origin.source_pc);
      if (origin.use_pc != TaintOrigin::kUnused || origin.is_shuffle(program) || is_input)
        state.derived[offset] = origin;
    }
  });
}

void UnwrittenChecker::instruction(const Instruction& instruction, Warp& warp, Mask lanes) {
  Taint& taint = taint_of(warp);
  Mask involved = instruction.guard.rows != 0 ? taint.lanes(instruction.guard.row) : 0;
  for (const auto operands : {instruction.sources(), instruction.destinations()}) {
    for (const Operand& operand : operands)
      involved |= taint.lanes(operand.row) | taint.lanes(operand.row + operand.rows - 1);
  }
  if ((involved & lanes) == 0 && taint.spilled.empty()) return;
  Propagation(instruction, warp, taint, lanes).consume(instruction.guard);
  Propagation(instruction, warp, taint, warp.guarded(instruction, lanes)).run();
}

void UnwrittenChecker::shuffle(const Instruction& instruction, Warp& warp, Mask mask,
                               const Row& from, Mask undefined) {
  if (!warp.watched && undefined == 0) return;
  Taint& taint = taint_of(warp);
  const std::uint32_t row = instruction.source[1].row;
  Mask tainted = undefined;
  Taint::Origins origins;
  for (const unsigned lane : Lanes{mask}) {
    if (has_lane(undefined, lane)) {
      origins[lane] = {.source_pc = instruction.pc};
    } else if (has_lane(taint.lanes(row), from[lane])) {
      origins[lane] = taint.origins(row)[from[lane]];
      tainted |= lane_bit(lane);
    }
  }
  for (const Operand& destination : instruction.destinations()) {
    if (!destination.is_fixed)
      taint.set(warp, destination.row, mask, destination.is_predicate ? 0 : tainted, origins);
  }
}

}  // namespace gpulab::sim
