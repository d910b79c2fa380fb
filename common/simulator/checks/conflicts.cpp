#include "simulator/checks/conflicts.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "simulator/exec/addressing.hpp"

namespace gpulab::sim {
namespace {

using StoredBytes = std::array<std::byte, 32>;

StoredBytes bytes_stored(const Access& store, unsigned lane) {
  StoredBytes bytes{};
  const unsigned size = store.instruction->type.bytes();
  std::byte* next = bytes.data();
  for (const Operand& source : store.instruction->sources().subspan(1)) {
    const std::uint64_t value = store.warp->value(source, lane);
    std::memcpy(next, &value, size);
    next += size;
  }
  return bytes;
}

/// Of two instructions that race in one block, whether no barrier lies on the way from `from` to
/// `to`. That is the way forward through the code, unless it has one and a loop leads back.
bool leads_freely_to(const KernelProgram& program, std::uint32_t from, std::uint32_t to) {
  const auto first = program.code.begin() + std::min(from, to);
  const auto last = program.code.begin() + std::max(from, to);
  const auto is_barrier = [](const Instruction& in) { return in.control == Control::kBarrier; };
  const auto leads_back = [&](const Instruction& in) {
    return in.control == Control::kBranch && in.target <= first->pc;
  };
  const bool goes_round =
      std::any_of(first, last, is_barrier) && std::any_of(last, program.code.end(), leads_back);
  return (from < to) != goes_round;
}

class ConflictSearch {
 public:
  explicit ConflictSearch(const Visit& visit)
      : visit_(visit),
        access_(visit.access),
        block_(*access_.warp->block),
        own_(visit.records[visit.number]) {}

  std::size_t run() {
    const unsigned size = access_.instruction->access_bytes;
    const bool locks = access_.space == Space::kGlobal && block_.grid.is_parallel();
    std::unique_lock<HistoryPage> lock;
    HistoryPage* page = nullptr;
    for (const unsigned lane : Lanes{visit_.lanes}) {
      const std::uint32_t first = access_.offsets[lane];
      for (std::uint32_t offset = first; offset < first + size; offset += page->granule()) {
        if (HistoryPage* wanted = &visit_.history[offset / HistoryPage::kBytes]; wanted != page) {
          if (lock) lock.unlock();
          page = wanted;
          if (locks) lock = std::unique_lock(*page);
          if (page->planes() == 0) grown_ += page->add_plane();
          if (lane == 0 && record_whole_row(*page)) return grown_;
        }
        if (((first | size) & (page->granule() - 1)) != 0) grown_ += page->split_into_bytes();
        if (ShadowCell& only = page->cell(0, offset); only == 0 && page->planes() == 1) {
          only = own_cell(lane);
        } else if (!joins_two_peers(*page, offset, lane)) {
          visit_cells(*page, offset, lane);
        }
      }
    }
    return grown_;
  }

 private:
  [[nodiscard]] ShadowCell own_cell(unsigned lane) const {
    return visit_.number << kLaneFieldBits | lane;
  }
  [[nodiscard]] const AccessRecord& record_of(ShadowCell cell) const {
    return visit_.records[cell >> kLaneFieldBits];
  }
  [[nodiscard]] bool is_before(ShadowCell cell, unsigned lane) const {
    return visit_.ordering.directly_before(record_of(cell), cell % kWarpSize, own_.warp, lane);
  }
  /// Whether 32 cells are all empty, or hold one access in which each lane had its own.
  [[nodiscard]] bool is_own_row(const ShadowCell* cells) const {
    const ShadowCell first = cells[0];
    if (first != 0 && (first % kWarpSize != 0 || distance(record_of(first), own_) != 0)) {
      return false;
    }
    ShadowCell differences = 0;
    const ShadowCell lane_field = first != 0 ? kWarpSize - 1 : 0;
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      differences |= cells[lane] ^ (first | (lane & lane_field));
    return differences == 0;
  }

  /// The commonest case: consecutive elements that only these same lanes have touched, if any has.
  /// It does to the whole row what visit_cells() would do to each element.
  bool record_whole_row(HistoryPage& page) const {
    const bool one_page = access_.low / HistoryPage::kBytes == access_.high / HistoryPage::kBytes;
    if (visit_.lanes != kAllLanes || !access_.is_contiguous || !one_page ||
        access_.instruction->access_bytes != page.granule()) {
      return false;
    }
    Mask vacant = 0;
    for (unsigned plane = 0; plane < page.planes(); ++plane) {
      const ShadowCell* cells = &page.cell(plane, access_.low);
      if (!is_own_row(cells)) return false;
      if (*cells == 0 || own_.kind() == AccessRecord::kWrites ||
          own_.kind() == record_of(*cells).kind())
        vacant |= 1U << plane;
    }
    if (vacant == 0) return false;
    for (const unsigned plane : Lanes{vacant & (vacant - 1)})
      std::fill_n(&page.cell(plane, access_.low), kWarpSize, 0);
    ShadowCell* cells = &page.cell(first_lane(vacant), access_.low);
    const ShadowCell own = own_cell(0);
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < kWarpSize; ++lane) cells[lane] = own | lane;
    return true;
  }

  static int distance(const AccessRecord& a, const AccessRecord& b) {
    return a.block != b.block ? 2 : a.warp != b.warp ? 1 : 0;
  }

  /// The usual case for a word that many threads read, or update atomically: it has two unordered
  /// accesses of this same kind, and no other. Does what visit_cells() would then do.
  bool joins_two_peers(HistoryPage& page, std::uint32_t offset, unsigned lane) const {
    if (page.planes() != 2 || (own_.is(AccessRecord::kWrites) && !own_.is(AccessRecord::kStrong)))
      return false;
    const auto is_peer = [&](ShadowCell cell) {
      return cell != 0 && record_of(cell).kind() == own_.kind() && !is_before(cell, lane);
    };
    const ShadowCell kept = page.cell(0, offset);
    ShadowCell& other = page.cell(1, offset);
    if (!is_peer(kept) || !is_peer(other)) return false;
    keep_further(other, kept, lane);
    return true;
  }

  void keep_further(ShadowCell& other, ShadowCell kept, unsigned lane) const {
    if (distance(own_, record_of(kept)) > distance(record_of(other), record_of(kept)))
      other = own_cell(lane);
  }

  /// A plain store replaces everything. Any other access replaces those of its kind that came
  /// before it; of the rest, the two that lie furthest apart stay. Barriers that order a later
  /// store after both of them order it after this one too.
  [[gnu::noinline]] void visit_cells(HistoryPage& page, std::uint32_t offset, unsigned lane) {
    ShadowCell* vacant = nullptr;
    std::array<ShadowCell*, HistoryPage::kMaxPlanes> peers{};
    unsigned peer_count = 0;
    unsigned replaced = 0;
    for (unsigned plane = page.planes(); plane-- > 0;) {
      ShadowCell& cell = page.cell(plane, offset);
      if (cell == 0) {
        vacant = &cell;
        continue;
      }
      const AccessRecord& old = record_of(cell);
      const bool ordered = is_before(cell, lane);
      const bool clashes = ((old.traits | own_.traits) & AccessRecord::kWrites) != 0 &&
                           (old.traits & own_.traits & AccessRecord::kStrong) == 0;
      if (!ordered && clashes) examine(page, offset, lane, cell);
      if (own_.kind() == AccessRecord::kWrites || (ordered && old.kind() == own_.kind())) {
        replaced |= 1U << plane;
        vacant = &cell;
      } else if (old.kind() == own_.kind()) {
        peers[peer_count++] = &cell;
      }
    }
    for (const unsigned plane : Lanes{replaced}) page.cell(plane, offset) = 0;
    if (peer_count >= 2) return keep_further(*peers[0], *peers[1], lane);
    if (vacant == nullptr) {
      if (page.planes() < HistoryPage::kMaxPlanes) grown_ += page.add_plane();
      vacant = &page.cell(page.planes() - 1, offset);
    }
    *vacant = own_cell(lane);
  }

  /// Whether this store only repeats what another thread is storing there anyway.
  [[nodiscard]] bool repeats_a_store(HistoryPage& page, std::uint32_t offset, unsigned lane) const {
    if (access_.instruction->access != AccessKind::kWrite) return false;
    for (unsigned plane = 0; plane < page.planes(); ++plane) {
      const ShadowCell cell = page.cell(plane, offset);
      if (cell == 0 || block_.program.code[record_of(cell).pc].access != AccessKind::kWrite ||
          is_before(cell, lane))
        continue;
      const unsigned other = cell % kWarpSize;
      const StoredBytes bytes = bytes_stored(access_, lane);
      const bool is_pending = cell >> kLaneFieldBits == visit_.number && other < lane &&
                              has_lane(visit_.lanes, other) &&
                              access_.offsets[other] == access_.offsets[lane];
      if (is_pending) return bytes == bytes_stored(access_, other);
      return std::memcmp(&bytes[offset - access_.offsets[lane]], access_.bytes + offset,
                         page.granule()) == 0;
    }
    return false;
  }

  [[nodiscard]] FindingLog::Key key_of(const AccessRecord& old,
                                       std::optional<Excuse> excuse) const {
    constexpr unsigned kScopes = 3;
    return {Problem::kRace, own_.pc, old.pc, excuse ? kScopes + *excuse : distance(old, own_)};
  }

  [[gnu::noinline]] void examine(HistoryPage& page, std::uint32_t offset, unsigned lane,
                                 ShadowCell cell) {
    const AccessRecord& old = record_of(cell);
    const bool other_block = old.block != own_.block;
    const bool checks = block_.grid.options.checks;
    std::optional<Excuse> excuse =
        excuse_for_race(access_, own_, old, visit_.library_shared.holds(offset));
    if (excuse && !other_block && (has_excused_ || !checks)) return;
    // Once a pair is known to race, only its count is at stake, and the long search is spared.
    const bool is_new = excuse ? other_block : !block_.worker.findings.contains(key_of(old, {}));
    if (visit_.ordering.released_before(old, cell % kWarpSize, own_.warp, lane, visit_.releases,
                                        is_new))
      return;
    if (other_block) block_.grid.require_one_thread();
    if (!excuse && repeats_a_store(page, offset, lane)) excuse = Excuse::kSameValue;
    if (!excuse && access_.space == Space::kGlobal) block_.grid.require_one_thread();
    // Excused races are common, so they are counted for a warp and not for each lane.
    const bool is_counted =
        excuse ? std::exchange(has_excused_, true) : std::exchange(last_reported_, lane) == lane;
    if (checks && !is_counted) report(old, cell % kWarpSize, lane, excuse);
  }

  void report(const AccessRecord& old, unsigned old_lane, unsigned lane,
              std::optional<Excuse> excuse) {
    block_.worker.findings.add(key_of(old, excuse), block_.index, 1, [&](DeviceFinding& finding) {
      finding.site = block_.site(own_.pc, access_.warp->thread(lane));
      finding.other = block_.grid.site(old.pc, old.block, old.warp * kWarpSize + old_lane);
      finding.other_follows = leads_freely_to(block_.program, own_.pc, old.pc);
      finding.place = describe_place(*access_.instruction, *access_.warp, lane,
                                     generic_address(access_, access_.offsets[lane]));
      finding.excuse = excuse;
      finding.other_pc = old.pc;
      finding.racing_pcs = {own_.pc, old.pc};
      finding.scope = static_cast<RaceScope>(distance(old, own_));
    });
  }

  const Visit& visit_;
  const Access& access_;
  Block& block_;
  const AccessRecord own_;
  std::size_t grown_ = 0;
  unsigned last_reported_ = kWarpSize;
  bool has_excused_ = false;
};

}  // namespace

std::size_t check_and_record(const Visit& visit) { return ConflictSearch(visit).run(); }

}  // namespace gpulab::sim
