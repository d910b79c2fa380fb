#include <cstring>

#include "simulator/exec/instructions/access.hpp"
#include "simulator/exec/instructions/lanewise.hpp"
#include "simulator/exec/instructions/opcodes.hpp"

// Loads and stores move a piece at a time: a byte, two bytes, or a word of a wider element.
namespace gpulab::sim {
namespace {

constexpr unsigned kMaxAccessBytes = 32;

template <typename Piece>
U32 read_piece(const std::byte* from) {
  Piece piece;
  std::memcpy(&piece, from, sizeof piece);
  return static_cast<U32>(piece);
}

/// Whether in each eight lanes the offsets go up by `step`, as they do along a tile's row or
/// column.
bool has_step(const Access& access, U32 step) {
  if (access.step != UINT32_MAX) return access.step == step;
  const Row& offsets = access.offsets;
  Octet differences{};
#pragma GCC unroll 4
  for (unsigned i = 0; i < kOctets; ++i) {
    differences |= (octets(offsets)[i] - Octet{0, 1, 2, 3, 4, 5, 6, 7} * step) ^ offsets[8 * i];
  }
  return !any_lane(differences);
}

using UnalignedOctet [[gnu::vector_size(32), gnu::may_alias, gnu::aligned(1)]] = U32;

template <typename Piece>
void gather(Row& loaded, const Access& access, const std::byte* bytes) {
  const auto at = [&](unsigned lane) { return read_piece<Piece>(bytes + access.offsets[lane]); };
  for (unsigned i = 0; i < kWarpSize; i += 8) {
    octets(loaded)[i / 8] =
        Octet{at(i), at(i + 1), at(i + 2), at(i + 3), at(i + 4), at(i + 5), at(i + 6), at(i + 7)};
  }
}

void load_word(Row& row, const Access& access, const std::byte* bytes) {
  if (access.low == access.high)
    return assign(row, read_piece<U32>(bytes + access.low), access.mask);
  Row loaded;
  if (has_step(access, 4)) {
#pragma GCC unroll 4
    for (unsigned i = 0; i < kOctets; ++i)
      octets(loaded)[i] = *reinterpret_cast<const UnalignedOctet*>(bytes + access.offsets[8 * i]);
  } else if (has_step(access, 0)) {
#pragma GCC unroll 4
    for (unsigned i = 0; i < kOctets; ++i)
      octets(loaded)[i] = Octet{} + read_piece<U32>(bytes + access.offsets[8 * i]);
  } else {
    gather<U32>(loaded, access, bytes);
  }
  assign(row, loaded, access.mask);
}

void load_part_of_word(Row& row, const Access& access, const std::byte* bytes) {
  const Type type = access.instruction->type;
  Row loaded;
  if (type.bytes() == 1) {
    gather<std::uint8_t>(loaded, access, bytes);
  } else {
    gather<U16>(loaded, access, bytes);
  }
  const U32 sign = type.is_signed() ? 1U << (type.bits - 1) : 0;
  for (U32& value : loaded) value = (value ^ sign) - sign;
  assign(row, loaded, access.mask);
}

template <void (*LoadPiece)(Row&, const Access&, const std::byte*)>
void load_pieces(const Access& access) {
  const Instruction& in = *access.instruction;
  const unsigned size = in.type.bytes();
  unsigned position = 0;
  for (const Operand& destination : in.destinations()) {
    Row* rows = access.warp->rows + destination.row;
    for (unsigned i = 0; 4 * i < size; ++i)
      LoadPiece(rows[i], access, access.bytes_at(position + 4 * i));
    position += size;
    if (size == 8 || destination.rows == 1) continue;
    for (const unsigned lane : Lanes{access.mask})
      rows[1][lane] = in.type.is_signed() ? static_cast<S32>(rows[0][lane]) >> 31 : 0;
  }
}

template <typename Piece>
void scatter(const Row& row, const Access& access, std::byte* bytes) {
  for (const unsigned lane : Lanes{access.mask})
    std::memcpy(bytes + access.offsets[lane], &row[lane], sizeof(Piece));
}

void store_word(const Row& row, const Access& access, std::byte* bytes) {
  if (access.mask != kAllLanes || !has_step(access, 4)) return scatter<U32>(row, access, bytes);
#pragma GCC unroll 4
  for (unsigned i = 0; i < kOctets; ++i)
    *reinterpret_cast<UnalignedOctet*>(bytes + access.offsets[8 * i]) = octets(row)[i];
}

void store_part_of_word(const Row& row, const Access& access, std::byte* bytes) {
  if (access.instruction->type.bytes() == 1) return scatter<std::uint8_t>(row, access, bytes);
  scatter<U16>(row, access, bytes);
}

template <void (*StorePiece)(const Row&, const Access&, std::byte*)>
void store_pieces(const Access& access) {
  const Instruction& in = *access.instruction;
  const unsigned size = in.type.bytes();
  unsigned position = 0;
  for (const Operand& source : in.sources().subspan(1)) {
    for (unsigned i = 0; 4 * i < size; ++i)
      StorePiece(access.warp->rows[source.row + i], access, access.bytes_at(position + 4 * i));
    position += size;
  }
}

/// A bad load gives zero, which leads to the fewest further findings.
[[gnu::noinline]] void clear_destinations(const Instruction& in, Warp& warp, Mask mask) {
  for (const Operand& destination : in.destinations()) {
    for (const unsigned lane : Lanes{mask}) warp.set_value(destination, lane, 0);
  }
}

template <void (*Move)(const Access&)>
void access_memory(const Instruction& in, Warp& warp, Mask mask) {
  if (const Mask refused = for_each_access<Move>(in, warp, mask))
    clear_destinations(in, warp, refused);
}

constexpr std::uint64_t kArgumentSteps = 8;

/// A parameter that is named outright was checked when it was decoded.
void access_parameter(const Instruction& in, Warp& warp, Mask mask) {
  Access access{.instruction = &in, .warp = &warp, .mask = mask, .space = in.space};
  if (in.space == Space::kParameter) {
    access.bytes = const_cast<std::byte*>(warp.block->grid.launch.parameters.data()) + in.offset;
  } else {
    access.bytes = warp.stack_bytes();
    for (const unsigned lane : Lanes{mask})
      access.offsets[lane] = warp.frame_bases[lane] + in.offset;
    interleave(access);
    warp.block->steps += kArgumentSteps;
  }
  const bool is_narrow = in.type.bytes() < 4;
  if (in.access == AccessKind::kRead)
    return is_narrow ? load_pieces<load_part_of_word>(access) : load_pieces<load_word>(access);
  is_narrow ? store_pieces<store_part_of_word>(access) : store_pieces<store_word>(access);
}

// The same, for one register that is as wide as the parameter.

void load_kernel_parameter(const Instruction& in, Warp& warp, Mask mask) {
  const std::byte* bytes = warp.block->grid.launch.parameters.data() + in.offset;
  Row* rows = warp.rows + in.destination[0].row;
  assign(rows[0], read_piece<U32>(bytes), mask);
  if (in.access_bytes == 8) assign(rows[1], read_piece<U32>(bytes + 4), mask);
}

void move_argument(const Instruction& in, Warp& warp, Mask mask) {
  const bool loads = in.access == AccessKind::kRead;
  Row* rows = warp.rows + (loads ? in.destination[0] : in.source[1]).row;
  while (mask != 0) {
    const std::uint32_t base = warp.frame_bases[first_lane(mask)];
    const Mask lanes = mask & lanes_equal(warp.frame_bases, base);
    Row* words = warp.stacks + (base + in.offset) / 4;
    for (unsigned i = 0; 4 * i < in.access_bytes; ++i)
      assign(loads ? rows[i] : words[i], loads ? words[i] : rows[i], lanes);
    mask &= ~lanes;
  }
  warp.block->steps += kArgumentSteps;
}

Handler parameter_handler(const Instruction& in, const Operand& data) {
  if (in.access_bytes != in.type.bytes() || in.access_bytes != 4 * data.rows)
    return access_parameter;
  return in.space == Space::kParameter ? fastest<&load_kernel_parameter>()
                                       : fastest<&move_argument>();
}

/// Binds the address, and says whether it names a parameter outright.
bool bind_address(Decoder& decoder, const ptx::Operand& address) {
  Instruction& out = decoder.out;
  if (out.space == Space::kParameter) {
    const Symbol symbol = decoder.lookup(address.name);
    const bool is_kernels = symbol.kind == Symbol::kKernelParameter;
    if (symbol.kind == Symbol::kFrame || (is_kernels && out.access == AccessKind::kRead)) {
      if (address.value > symbol.slot.size || out.access_bytes > symbol.slot.size - address.value) {
        Decoder::refuse("it reaches past " + std::string(address.name));
      }
      out.space = is_kernels ? Space::kParameter : Space::kLocal;
      out.offset = symbol.slot.offset + address.value;
      if (!is_kernels && out.offset % std::min<unsigned>(out.access_bytes, 4) != 0)
        Decoder::refuse("it is misaligned in " + std::string(address.name));
      decoder.add_source(decoder.constant(0, ptx::kU64));
      return true;
    }
    out.space = Space::kGeneric;
  }
  decoder.add_address(address);
  return false;
}

std::span<const ptx::Operand> take_shape(Decoder& decoder, const ptx::Operand& data) {
  Instruction& out = decoder.out;
  take_memory_modifiers(decoder);
  out.type = decoder.take_type();
  const unsigned count = 1U << decoder.take_any({"v1", "v2", "v4", "v8"}).value_or(0);
  out.access_bytes = count * out.type.bytes();
  if (out.access_bytes == 0 || out.access_bytes > kMaxAccessBytes ||
      Decoder::elements(data).size() != count)
    Decoder::refuse("its data has the wrong shape");
  return Decoder::elements(data);
}

void decode_ld(Decoder& decoder) {
  Instruction& out = decoder.out;
  out.access = AccessKind::kRead;
  out.flow = Flow::kLoad;
  for (const ptx::Operand& element : take_shape(decoder, decoder.next()))
    decoder.add_destination(element, out.type);
  const bool named = bind_address(decoder, decoder.next());
  out.run = named ? parameter_handler(out, out.destination[0]) : load_handler(out.type);
}

void decode_st(Decoder& decoder) {
  Instruction& out = decoder.out;
  out.access = AccessKind::kWrite;
  out.flow = Flow::kStore;
  const ptx::Operand& address = decoder.next();
  const std::span<const ptx::Operand> data = take_shape(decoder, decoder.next());
  const bool named = bind_address(decoder, address);
  for (const ptx::Operand& element : data) decoder.add_source(element, out.type);
  out.run = named ? parameter_handler(out, out.source[1]) : store_handler(out.type);
}

void decode_fence(Decoder& decoder) {
  decoder.ignore({"sc", "gl"});
  take_memory_modifiers(decoder);
  decoder.out.run = [](const Instruction& in, Warp& warp, Mask mask) {
    for (Observer* observer : warp.block->worker.observers.of(Topic::kFence))
      observer->fence(in, warp, mask);
  };
}

// A hint: there are no caches to warm.
void decode_prefetch(Decoder& decoder) {
  take_memory_modifiers(decoder);
  decoder.take_one({"L1", "L2", "L2::evict_last", "L2::evict_normal"});
  decoder.add_address(decoder.next());
  decoder.out.run = do_nothing;
}

}  // namespace

Handler load_handler(Type type) {
  return type.bytes() < 4 ? fastest<&access_memory<load_pieces<load_part_of_word>>>()
                          : fastest<&access_memory<load_pieces<load_word>>>();
}

Handler store_handler(Type type) {
  return type.bytes() < 4 ? fastest<&access_memory<store_pieces<store_part_of_word>>>()
                          : fastest<&access_memory<store_pieces<store_word>>>();
}

Opcodes memory_opcodes() {
  return {
      {"fence", decode_fence},
      {"ld", decode_ld},
      {"ldu", decode_ld},
      {"membar", decode_fence},
      {"prefetch", decode_prefetch},
      {"st", decode_st},
  };
}

}  // namespace gpulab::sim
