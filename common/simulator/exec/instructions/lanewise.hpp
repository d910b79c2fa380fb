#pragma once

#include <type_traits>
#include <utility>

#include "simulator/exec/decode/decoder.hpp"
#include "simulator/exec/dispatch.hpp"
#include "simulator/exec/instructions/lane_values.hpp"

// Two ways to make a handler from a function of one lane's values. `lanewise<f>()` compiles a
// vector loop for a common instruction; `use_lane_function` shares one loop among the rare ones.
namespace gpulab::sim {

constexpr U64 low_bits(U64 value, unsigned bits) {
  return bits >= 64 ? value : value & ((1ULL << bits) - 1);
}

constexpr S64 sign_extend(U64 value, unsigned bits) {
  return static_cast<S64>(value << (64 - bits)) >> (64 - bits);
}

/// Widens a value of an integer type to 64 bits.
constexpr U64 extend(U64 value, Type type) {
  return type.is_signed() ? sign_extend(value, type.bits) : low_bits(value, type.bits);
}

template <typename T>
inline constexpr bool kIsWide = sizeof(T) == 8 && !std::is_same_v<T, Halves>;

/// assign(), for one or two rows.
void assign_rows(Row* to, const Row* from, unsigned count, Mask mask);

inline void set_condition(const Instruction& in, Warp& warp, Mask holds, Mask mask) {
  warp.set_predicate(in.destination[0], in.destination[0].negated ? ~holds : holds, mask);
}

template <auto Function, typename Signature = std::decay_t<decltype(Function)>,
          typename Indices = void>
struct Lanewise;

template <auto Function, typename Result, typename... Arguments>
struct Lanewise<Function, Result (*)(Arguments...)>
    : Lanewise<Function, Result (*)(Arguments...), std::index_sequence_for<Arguments...>> {};

template <auto Function, typename Result, typename... Arguments, std::size_t... I>
struct Lanewise<Function, Result (*)(Arguments...), std::index_sequence<I...>> {
  static void run(const Instruction& in, Warp& warp, Mask mask) {
    if constexpr ((kIsWide<Result> || ... || kIsWide<Arguments>)) {
      apply<Reordered<Result>>(in, warp, mask, Reordered<U32>(&kLaneBits),
                               Reordered<Arguments>(warp.rows + in.source[I].row)...);
    } else {
      apply<Results<Result>>(in, warp, mask, kLaneBits,
                             Source<Arguments>{warp.rows + in.source[I].row}...);
    }
  }

  /// Few processors lack AVX2, and so their version is the one that is quickest to compile.
  static void run_compactly(const Instruction& in, Warp& warp, Mask mask) {
    const Row* const rows[] = {warp.rows + in.source[I].row...};
    Results<Result> results;
    Mask holds = 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      const Result value = Function(Source<Arguments>{rows[I]}[lane]...);
      if constexpr (std::is_same_v<Result, bool>) {
        holds |= kLaneBits[lane] & (0 - Mask{value});
      } else {
        results.set(lane, value);
      }
    }
    if constexpr (std::is_same_v<Result, bool>) return set_condition(in, warp, holds, mask);
    assign_rows(warp.rows + in.destination[0].row, results.rows, results.kRows, mask);
  }

 private:
  template <typename Computed, typename Bits, typename... Sources>
  static void apply(const Instruction& in, Warp& warp, Mask mask, const Bits& lane_bits,
                    const Sources&... sources) {
    if constexpr (std::is_same_v<Result, bool>) {
      Mask holds = 0;
#pragma GCC unroll 4
      for (unsigned i = 0; i < kWarpSize; ++i)
        holds |= lane_bits[i] & (0 - Mask{Function(sources[i]...)});
      set_condition(in, warp, holds, mask);
    } else {
      Computed computed;
#pragma GCC unroll 8
      for (unsigned i = 0; i < kWarpSize; ++i) computed.set(i, Function(sources[i]...));
      write(warp.rows + in.destination[0].row, computed, mask);
    }
  }

  static void write(Row* to, const Results<Result>& results, Mask mask) {
    assign(to[0], results.rows[0], mask);
    if constexpr (sizeof(Result) == 8) assign(to[1], results.rows[1], mask);
  }
  template <typename T>
  static void write(Row* to, const Reordered<T>& reordered, Mask mask) {
    Results<Result> results;
    reordered.put_in_order(results.rows);
    write(to, results, mask);
  }
};

/// `Function` runs for inactive lanes too, so it must accept any values.
template <auto Function>
Handler lanewise() {
  return fastest<&Lanewise<Function>::run, &Lanewise<Function>::run_compactly>();
}

void use_lane_function(Decoder& decoder, LaneFunction function);

/// Counts the steps of a lane function. Samples and the step budget go by steps, so a faster
/// handler for the same instruction counts the same.
void count_lane_steps(Warp& warp, Mask mask);

template <Handler Run>
void run_for_lane_function(const Instruction& instruction, Warp& warp, Mask mask) {
  Run(instruction, warp, mask);
  count_lane_steps(warp, mask);
}

/// As lanewise(), for a common form of an instruction that has a lane function.
template <auto Function>
Handler in_place_of_lane_function() {
  return fastest<&run_for_lane_function<Lanewise<Function>::run>,
                 &run_for_lane_function<Lanewise<Function>::run_compactly>>();
}

/// Takes a type that must be an integer of 16, 32 or 64 bits.
Type take_integer_type(Decoder& decoder);

/// Calls `choose` with a value of the C++ type that matches an integer type.
template <typename Choose>
Handler by_integer_type(Type type, const Choose& choose) {
  if (type.bits == 16) return type.is_signed() ? choose(S16{}) : choose(U16{});
  if (type.bits == 32) return type.is_signed() ? choose(S32{}) : choose(U32{});
  return type.is_signed() ? choose(S64{}) : choose(U64{});
}

/// For operations whose low bits depend on neither the sign nor the upper bits.
template <auto Narrow, auto Wide>
Handler by_width(Type type) {
  return type.bytes() == 8 ? lanewise<Wide>() : lanewise<Narrow>();
}

}  // namespace gpulab::sim
