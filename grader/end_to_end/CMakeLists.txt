# These run the built gpulab as a user would.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gpulab_add_test(end_to_end_test SOURCES ${sources} $<TARGET_OBJECTS:gpulab_base> $<TARGET_OBJECTS:gpulab_student>
  $<TARGET_OBJECTS:gpulab_cli> LIBRARIES gpulab_cli gpulab_cases)
# Beside gpulab it finds the course, whose labs declare options. One test reads a lab's header.
set_target_properties(end_to_end_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(end_to_end_test PRIVATE "${PROJECT_SOURCE_DIR}/labs/12_sparse")
file(GLOB sources CONFIGURE_DEPENDS instructor/*.cpp)
# Slurm installs system services, so only .ci/run installs it.
if(NOT EXISTS /usr/sbin/slurmctld)
  set(without_slurm "-*ThroughSlurm")
endif()
gpulab_add_test(instructor_test SOURCES ${sources} LIBRARIES gpulab_instructor FILTER ${without_slurm})

# Unit tests lie beside their code, and share a program because each costs a parse of GoogleTest.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ../*_test.cpp)
list(FILTER sources EXCLUDE REGEX "/end_to_end/[^.]")
gpulab_add_test(grader_test SOURCES ${sources} LIBRARIES gpulab_cases gpulab_instructor)

# gpulab compiles these where it runs. This only puts them to the compiler's warnings.
if(CUDAToolkit_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS ../harness/driver/programs/*.cpp)
  list(FILTER sources EXCLUDE REGEX "opencl[^/]*$")
  add_library(driver_warnings OBJECT EXCLUDE_FROM_ALL ${sources})
  set_target_properties(driver_warnings PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(driver_warnings PRIVATE gpulab_driver gpulab_schema CUDA::toolkit)
  add_dependencies(tests driver_warnings)
endif()
