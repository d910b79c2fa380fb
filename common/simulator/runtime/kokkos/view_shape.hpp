#pragma once

#include "simulator/runtime/heap.hpp"
#include "simulator/trace/array_shape.hpp"

namespace gpulab::sim::runtime::kokkos {

/// The shape of the View that was allocated as `record`, if its elements have that size. Its type
/// is read from its constructor's name, and its other extents from its copy in `functor`.
std::optional<trace::ArrayShape> view_shape(const AllocationRecord& record,
                                            std::span<const std::byte> functor,
                                            std::size_t element_bytes);

}  // namespace gpulab::sim::runtime::kokkos
