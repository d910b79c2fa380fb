# Whole programs, which the tests build as a student's are built, and run on the stand-in runtime.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
gpulab_add_test(gpulab_programs_test SOURCES ${sources} outcome.cpp LIBRARIES gpulab_everyday)
target_compile_definitions(gpulab_programs_test PRIVATE GPULAB_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR}
  GPULAB_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}" GPULAB_PTXAS="${GPULAB_CUDA_PTXAS}")
