#include "simulator/checks/stored_values.hpp"

#include <cmath>
#include <map>

#include "simulator/exec/block.hpp"
#include "simulator/exec/fresh_pattern.hpp"
#include "simulator/exec/instructions/float_formats.hpp"

namespace gpulab::sim {
namespace {

/// Kokkos moves a reduction's result as integers. These are the words that arithmetic leaves in a
/// float, or in the upper half of a double.
Mask non_finite_words(const Row& row) {
  Mask lanes = 0;
  for (const U32 word : {0x7F80'0000U, 0x7FFF'FFFFU, 0x7FF0'0000U, 0x7FF8'0000U})
    lanes |= lanes_equal(row, word) | (word != 0x7FFF'FFFF ? lanes_equal(row, word | 1U << 31) : 0);
  return lanes;
}

}  // namespace

Mask non_finite_lanes(const Access& access, const Operand& data) {
  // For the newest cards, nvcc stores floats as plain bits.
  const Type type = access.instruction->type;
  if (type.bits < 32) return 0;
  const Row& top = access.warp->rows[data.row + (type.bits == 32 ? 0 : 1)];
  if (type.kind != Type::kFloat && type.kind != Type::kBits)
    return access.allocation->library_scratch ? non_finite_words(top) & access.mask : 0;
  const U32 exponent = type.bits == 32 ? 0x7F80'0000 : 0x7FF0'0000;
  return access.mask &
         lanes_where([&](unsigned lane) { return (top[lane] & exponent) == exponent; });
}

void StoredValues::global_write(const Access& access) {
  const Instruction& in = *access.instruction;
  for (const Operand& data : in.sources().subspan(1)) {
    if (const Mask lanes = non_finite_lanes(access, data)) note_non_finite(access, data, lanes);
  }
  Stores& stores = stores_[in.pc];
  if (stores.varies) return;
  for (const Operand& data : in.sources().subspan(1)) {
    const U64 kept = low_bits(~0ULL, 8 * in.type.bytes());
    const U64 value = access.warp->value(data, first_lane(access.mask)) & kept;
    stores.varies |= stores.value.value_or(value) != value;
    stores.value = value;
    for (unsigned half = 0; 4 * half < in.type.bytes(); ++half) {
      const Row& row = access.warp->rows[data.row + half];
      const auto word = static_cast<U32>(value >> 32 * half);
      const auto differs = [&](unsigned lane) {
        return (row[lane] & static_cast<U32>(kept)) != word;
      };
      stores.varies |= (lanes_where(differs) & access.mask) != 0;
    }
  }
}

void StoredValues::note_non_finite(const Access& access, const Operand& data, Mask lanes) {
  const Instruction& in = *access.instruction;
  for (const unsigned lane : Lanes{lanes}) {
    const U64 bits = low_bits(access.warp->value(data, lane), in.type.bits);
    if (bits == low_bits(kFreshPattern, in.type.bits)) continue;
    const bool is_nan = std::isnan(to_double(bits, {Type::kFloat, in.type.bits}));
    if (std::exchange(stores_[in.pc].has_non_finite[is_nan ? 1 : 0], true)) continue;
    non_finite_.push_back({.pc = in.pc,
                           .is_nan = is_nan,
                           .block = access.warp->block->index,
                           .address = access.allocation->address,
                           .bits = bits,
                           .bytes = in.type.bytes()});
  }
}

std::vector<NonFiniteStore> StoredValues::non_finite(std::span<const StoredValues* const> workers) {
  std::map<std::pair<std::uint32_t, bool>, NonFiniteStore> first;
  for (const StoredValues* worker : workers) {
    for (const NonFiniteStore& store : worker->non_finite_) {
      NonFiniteStore& known = first.try_emplace({store.pc, store.is_nan}, store).first->second;
      if (store.block < known.block) known = store;
    }
  }
  std::vector<NonFiniteStore> stores;
  stores.reserve(first.size());
  for (const auto& [key, store] : first) stores.push_back(store);
  return stores;
}

}  // namespace gpulab::sim
