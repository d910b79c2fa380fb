/// @file
/// Kokkos's form of streams, for every version and back end.
#pragma once

#include <Kokkos_Core.hpp>
#include <memory>
#include <vector>

namespace gpulab {

/// Instances of the default execution space. Work on one runs in order, and on a GPU it may overlap
/// with work on another. It does the job of `Kokkos::Experimental::partition_space`, which
/// Kokkos 3.4 lacks, but it does not share out a CPU's threads.
class SpaceInstances {
 public:
  explicit SpaceInstances(int count) {
#ifdef KOKKOS_ENABLE_CUDA
    for (int i = 0; i < count; ++i) {
      cudaStream_t stream = nullptr;
      const cudaError_t status = cudaStreamCreate(&stream);
      if (status != cudaSuccess) Kokkos::abort(cudaGetErrorString(status));
      streams_.emplace_back(stream, [](cudaStream_t done) { cudaStreamDestroy(done); });
      instances_.emplace_back(stream);
    }
#else
    instances_.resize(count);
#endif
  }

  const Kokkos::DefaultExecutionSpace& operator[](int i) const { return instances_.at(i); }

 private:
  std::vector<std::shared_ptr<void>> streams_;  // They must outlive the instances.
  std::vector<Kokkos::DefaultExecutionSpace> instances_;
};

}  // namespace gpulab
