#include "simulator/runtime/kokkos/view_shape.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/report/names.hpp"
#include "simulator/runtime/kokkos/names.hpp"

namespace gpulab::sim::runtime::kokkos {
namespace {

/// The template arguments of the innermost View in a stack, each without those of its own.
std::vector<std::string> view_arguments(const CallStack& stack) {
  constexpr std::string_view kView = "Kokkos::View<";
  for (const std::uintptr_t address : stack) {
    for (const HostFrame& frame : frames_at(address)) {
      const std::string name = report::demangled(frame.function);
      if (!name.starts_with(kView)) continue;
      std::vector<std::string> arguments(1);
      int depth = 0;
      for (const char each : name.substr(kView.size())) {
        depth += each == '<' ? 1 : each == '>' ? -1 : 0;
        if (depth < 0) return arguments;
        if (depth == 0 && each == ',') arguments.emplace_back();
        if (depth == 0 && each != ',' && each != ' ') arguments.back() += each;
      }
    }
  }
  return {};
}

}  // namespace

std::optional<trace::ArrayShape> view_shape(const AllocationRecord& record,
                                            std::span<const std::byte> functor,
                                            std::size_t element_bytes) {
  const std::vector<std::string> arguments = view_arguments(record.allocated);
  const auto has_argument = [&](const char* name) {
    return std::ranges::count(arguments, name) != 0;
  };
  if (arguments.empty() || record.label.value_or("").empty() ||
      has_argument("Kokkos::LayoutStride"))
    return std::nullopt;
  // Pinned memory belongs to the host's execution space, and so has the host's layout.
  const bool is_left =
      has_argument("Kokkos::LayoutLeft") ||
      (!has_argument("Kokkos::LayoutRight") && record.allocation->kind != MemoryKind::kPinned);
  const std::string& type = arguments[0];
  const auto dynamic = static_cast<std::size_t>(std::ranges::count(type, '*'));
  trace::ArrayShape shape{*record.label, std::vector<std::size_t>(dynamic), is_left, true};
  const std::string scalar = type.substr(0, type.find_first_of("*["));
  shape.holds_floats = scalar == "float" || scalar == "double";
  for (std::size_t at = 0; (at = type.find('[', at)) != std::string::npos;)
    shape.extents.push_back(std::strtoull(&type[++at], nullptr, 10));

  // A View holds the address of its data, and then its extents. A subview's are too small.
  const Address data = record.allocation->address + record.header;
  for (std::size_t at = 0; !shape.extents.empty() && at + 8 * (1 + dynamic) <= functor.size();
       at += 8) {
    if (std::memcmp(&functor[at], &data, 8) != 0) continue;
    for (std::size_t axis = 0; axis < dynamic; ++axis)
      std::memcpy(&shape.extents[axis], &functor[at + 8 * (1 + axis)], 8);
    std::size_t bytes = element_bytes;
    for (const std::size_t extent : shape.extents) bytes *= extent <= record.size ? extent : 0;
    if (bytes != 0 && record.size - record.header - bytes < kViewPadding) return shape;
  }
  return std::nullopt;
}

}  // namespace gpulab::sim::runtime::kokkos
