#include "simulator/exec/decode/program_builder.hpp"

#include <algorithm>

#include "simulator/exec/block.hpp"

namespace gpulab::sim {
namespace {

constexpr std::size_t kMaxSharedArrays = 1000;

using FillRow = void (*)(const Warp&, Row&);

template <int Axis>
void fill_thread_id(const Warp& warp, Row& row) {
  row = warp.block->grid.thread_ids[warp.index][Axis];
}

template <std::uint32_t Dim3::*Axis>
void fill_block_id(const Warp& warp, Row& row) {
  assign(row, warp.block->position.*Axis);
}

template <Dim3 LaunchConfig::*Shape, std::uint32_t Dim3::*Axis>
void fill_shape(const Warp& warp, Row& row) {
  assign(row, warp.block->grid.launch.*Shape.*Axis);
}

template <bool Below, bool Own, bool Above>
void fill_lane_mask(const Warp& /*warp*/, Row& row) {
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const Mask own = lane_bit(lane);
    row[lane] = (Below ? own - 1 : 0) | (Own ? own : 0) | (Above ? ~(own | (own - 1)) : 0);
  }
}

void fill_lane_id(const Warp& /*warp*/, Row& row) {
  for (unsigned lane = 0; lane < kWarpSize; ++lane) row[lane] = lane;
}

const LaunchConfig& launch_of(const Warp& warp) { return warp.block->grid.launch; }

const std::map<std::string_view, FillRow>& special_registers() {
  static const std::map<std::string_view, FillRow> registers{
      {"%tid.x", fill_thread_id<0>},
      {"%tid.y", fill_thread_id<1>},
      {"%tid.z", fill_thread_id<2>},
      {"%ctaid.x", fill_block_id<&Dim3::x>},
      {"%ctaid.y", fill_block_id<&Dim3::y>},
      {"%ctaid.z", fill_block_id<&Dim3::z>},
      {"%ntid.x", fill_shape<&LaunchConfig::block, &Dim3::x>},
      {"%ntid.y", fill_shape<&LaunchConfig::block, &Dim3::y>},
      {"%ntid.z", fill_shape<&LaunchConfig::block, &Dim3::z>},
      {"%nctaid.x", fill_shape<&LaunchConfig::grid, &Dim3::x>},
      {"%nctaid.y", fill_shape<&LaunchConfig::grid, &Dim3::y>},
      {"%nctaid.z", fill_shape<&LaunchConfig::grid, &Dim3::z>},
      {"%laneid", fill_lane_id},
      {"%lanemask_eq", fill_lane_mask<false, true, false>},
      {"%lanemask_lt", fill_lane_mask<true, false, false>},
      {"%lanemask_le", fill_lane_mask<true, true, false>},
      {"%lanemask_gt", fill_lane_mask<false, false, true>},
      {"%lanemask_ge", fill_lane_mask<false, true, true>},
      {"%warpid", [](const Warp& warp, Row& row) { assign(row, warp.index); }},
      {"%nwarpid", [](const Warp& /*warp*/, Row& row) { assign(row, kWarpSize); }},
      {"%nsmid", [](const Warp& warp, Row& row) { assign(row, launch_of(warp).multiprocessors); }},
      {"%smid",
       [](const Warp& warp, Row& row) {
         assign(row, warp.block->index % std::max(launch_of(warp).multiprocessors, 1U));
       }},
      {"%dynamic_smem_size",
       [](const Warp& warp, Row& row) { assign(row, launch_of(warp).dynamic_shared_bytes); }},
      {"%total_smem_size",
       [](const Warp& warp, Row& row) { assign(row, warp.block->shared.size()); }},
      // Cooperative groups find the grid's barrier through these two.
      {"%envreg1",
       [](const Warp& warp, Row& row) { assign(row, warp.block->grid.workspace >> 32); }},
      {"%envreg2", [](const Warp& warp, Row& row) { assign(row, warp.block->grid.workspace); }},
  };
  return registers;
}

}  // namespace

Operand ProgramBuilder::new_constant(std::uint64_t value, unsigned rows) {
  const Operand operand{
      .row = program.fixed_rows, .rows = static_cast<std::uint8_t>(rows), .is_fixed = true};
  for (unsigned i = 0; i < rows; ++i) {
    program.constant_rows.emplace_back(program.fixed_rows++, value >> 32 * i);
  }
  return operand;
}

Operand ProgramBuilder::constant(std::uint64_t value, unsigned rows) {
  if (rows == 1) value = static_cast<std::uint32_t>(value);
  if (value == 0)
    return {.row = kZeroRow, .rows = static_cast<std::uint8_t>(rows), .is_fixed = true};
  Operand& operand = constants_[{value, rows}];
  if (operand.rows == 0) operand = new_constant(value, rows);
  return operand;
}

std::optional<Operand> ProgramBuilder::special_register(std::string_view name) {
  if (name == "WARP_SZ") return constant(kWarpSize, 1);
  if (name == "%reserved_smem_offset_1") {
    // Cooperative groups keep the barriers of tiles wider than a warp here.
    static const ptx::Variable reserved{.name = "reserved", .alignment = 16, .bytes = 1024};
    const Operand address = shared_variable(reserved, 0, 1);
    program.reserved_shared = program.shared_arrays[shared_slots_.at(reserved.name.data())];
    return address;
  }
  const auto special = special_registers().find(name);
  if (special == special_registers().end()) return std::nullopt;
  Operand& operand = specials_[name];
  if (operand.rows == 0) {
    operand = {.row = program.fixed_rows++, .rows = 1, .is_fixed = true};
    program.special_rows.push_back(
        {operand.row, special->second, name.starts_with("%ctaid") || name == "%smid"});
  }
  return operand;
}

Operand ProgramBuilder::shared_variable(const ptx::Variable& variable, std::uint64_t displacement,
                                        unsigned rows) {
  if (variable.is_extern) {
    program.shared_arrays[0].name = variable.name;
    dynamic_alignment_ = std::max(dynamic_alignment_, variable.alignment);
    program.dynamic_shared_uses.push_back({std::string(variable.name), program.fixed_rows});
    dynamic_constants_.push_back(program.constant_rows.size());
    return new_constant(shared_slot_base(0) + displacement, rows);
  }
  const auto [slot, is_new] =
      shared_slots_.emplace(variable.name.data(), program.shared_arrays.size());
  if (is_new) {
    const std::uint64_t offset = align_up(program.static_shared_bytes, variable.alignment);
    if (offset + variable.bytes > kMaxSharedBytes || slot->second > kMaxSharedArrays) {
      shared_slots_.erase(slot);
      throw ptx::Error("more than 1 MiB of shared memory, or more than 1000 shared variables");
    }
    program.shared_arrays.push_back({std::string(variable.name), static_cast<std::uint32_t>(offset),
                                     static_cast<std::uint32_t>(variable.bytes)});
    program.static_shared_bytes = offset + variable.bytes;
  }
  const std::uint32_t offset = program.shared_arrays[slot->second].offset;
  return constant(shared_slot_base(slot->second) + offset + displacement, rows);
}

void ProgramBuilder::place_dynamic_shared() {
  const std::uint32_t offset = align_up(program.static_shared_bytes, dynamic_alignment_);
  program.shared_arrays[0].offset = offset;
  for (const std::size_t index : dynamic_constants_) program.constant_rows[index].second += offset;
}

std::uint32_t ProgramBuilder::file_index(const ptx::Module& unit, std::uint32_t number) {
  const auto path = unit.files.find(number);
  if (path == unit.files.end()) return 0;
  const auto [index, is_new] = files_.emplace(path->second, program.files.size());
  if (is_new) {
    program.files.push_back(
        {path->second, module.is_student_file && module.is_student_file(path->second)});
  }
  return index->second;
}

std::uint32_t ProgramBuilder::add_locations(const ptx::Body& body, const ptx::Module& unit,
                                            std::uint32_t caller) {
  const std::uint32_t shift = program.locations.size() - 1;
  for (std::size_t i = 1; i < body.locations.size(); ++i) {
    const ptx::Location& written = body.locations[i];
    Location location{file_index(unit, written.file), written.line,
                      written.inlined_at != 0 ? written.inlined_at + shift : caller};
    location.blamed = program.files[location.file].student
                          ? i + shift
                          : program.locations[location.caller].blamed;
    program.locations.push_back(location);
  }
  return shift;
}

}  // namespace gpulab::sim
