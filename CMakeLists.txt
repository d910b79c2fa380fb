cmake_minimum_required(VERSION 3.25)
project(gpulab VERSION 0.1.0 LANGUAGES CXX)

option(GPULAB_SIMULATOR "Build the simulator; without it, device code needs a GPU" ON)
option(GPULAB_WERROR "Turn the compiler's warnings on, as errors" "$ENV{GPULAB_WERROR}")
include(CMakeDependentOption) # Only a checkout has the tests.
cmake_dependent_option(BUILD_TESTING "Build the tests" ON "EXISTS \"${PROJECT_SOURCE_DIR}/grader/end_to_end\"" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/common/cmake")
enable_testing()
include(Dependencies)
include(Targets)
# Ninja starts units in this order. With the long ones first, no core is idle for long at the end.
add_subdirectory(grader)
add_subdirectory(common)
add_subdirectory(grader/harness)

# Nothing lists the labs. These builds are for an installed kit: a checkout builds a lab when it is used.
set(gpulab_sources "${PROJECT_SOURCE_DIR}")
set(gpulab_kit "${PROJECT_BINARY_DIR}")
include(AddLab)
file(GLOB lab_files CONFIGURE_DEPENDS labs/*/lab.toml)
foreach(lab_file IN LISTS lab_files)
  cmake_path(GET lab_file PARENT_PATH folder)
  cmake_path(GET folder FILENAME lab)
  gpulab_add_lab("${folder}" "${PROJECT_BINARY_DIR}/labs/${lab}")
endforeach()
include(Install)
