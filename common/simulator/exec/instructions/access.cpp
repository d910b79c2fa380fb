#include "simulator/exec/instructions/access.hpp"

#include <cstring>

namespace gpulab::sim {
namespace {

/// Resolves the lanes of `rest` that share a memory with the first legal one, reports the illegal
/// ones, and takes both out of `rest`. The access's mask may end up empty.
void resolve_some(const Instruction& in, Warp& warp, Mask& rest, Access& access) {
  access.mask = 0;
  access.is_contiguous = false;
  for (const unsigned lane : Lanes{rest}) {
    const Address address = warp.value(in.source[0], lane) + in.offset;
    const Region region = locate(in, warp, lane, address);
    warp.block->steps += 4;
    if (!region.holds(address, in.access_bytes) || !region.permits(in.access) ||
        address % in.access_bytes != 0) {
      report_bad_access(in, warp, lane, address);
      rest &= ~lane_bit(lane);
      continue;
    }
    const auto offset = static_cast<std::uint32_t>(address - region.base);
    if (access.mask == 0) {
      assign(access.offsets, offset);
      access.low = access.high = offset;
      access.space = region.space;
      access.bytes = region.bytes;
      access.allocation = region.allocation;
    }
    if (region.bytes != access.bytes) continue;
    access.offsets[lane] = offset;
    access.low = std::min(access.low, offset);
    access.high = std::max(access.high, offset);
    access.mask |= lane_bit(lane);
  }
  rest &= ~access.mask;
}

}  // namespace

void take_memory_modifiers(Decoder& decoder) {
  Instruction& out = decoder.out;
  if (const auto space = decoder.take_any({"global", "shared", "local", "const", "param"})) {
    out.space = static_cast<Space>(*space + 1);
  } else if (decoder.take_any({"shared::cta", "shared::cluster"})) {
    out.space = Space::kShared;
  } else if (decoder.take_any({"param::entry", "param::func"})) {
    out.space = Space::kParameter;
  }
  if (const auto semantics =
          decoder.take_any({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel"})) {
    out.semantics = static_cast<Semantics>(*semantics);
  }
  out.block_scope = decoder.take_any({"cta", "cluster", "gpu", "sys"}).value_or(2) < 2;
  decoder.ignore({"nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt", "mmio", "L1::evict_normal",
                  "L1::evict_unchanged", "L1::evict_first", "L1::evict_last", "L1::no_allocate",
                  "L2::64B", "L2::128B", "L2::256B"});
}

[[gnu::noinline]] Mask access_lane_by_lane(const Instruction& in, Warp& warp, Mask mask,
                                           void (*perform)(const Access&)) {
  Access access;
  access.instruction = &in;
  access.warp = &warp;
  unsigned spaces = 0;
  for (Mask rest = mask; rest != 0; mask &= ~access.mask) {
    resolve_some(in, warp, rest, access);
    if (access.mask == 0) break;
    access.continues = has_lane(spaces, static_cast<unsigned>(access.space));
    spaces |= lane_bit(static_cast<unsigned>(access.space));
    announce(access);
    perform(access);
  }
  return mask;
}

[[gnu::noinline]] void note_poll(const Access& access) {
  for (const unsigned lane : Lanes{access.mask}) {
    std::uint32_t word = 0;
    std::memcpy(&word, access.bytes + access.offsets[lane],
                std::min<std::size_t>(access.instruction->access_bytes, 4));
    access.warp->spin.note(std::uint64_t{access.offsets[lane]} << 32 | word);
  }
}

}  // namespace gpulab::sim
