include(Exports.cmake)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/simulator-${CUDAToolkit_VERSION_MAJOR}")
include_directories(SYSTEM ${CUDAToolkit_INCLUDE_DIRS})

# Objects, so that the unit tests can reach what the shared library hides. Its time goes to the
# engine, and a student waits for this build.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../report/*.cpp ../trace/*.cpp)
list(FILTER sources EXCLUDE REGEX "(_test|/interposed|/build_hook|/kokkos/tool|/kokkos/driver_api)\\.cpp$")
add_library(gpulab_sim_runtime OBJECT ${sources})
target_include_directories(gpulab_sim_runtime SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS} PRIVATE "${cudart_generated}")
# At this level g++ cannot see that NVIDIA's occupancy header sets its variables.
target_compile_options(gpulab_sim_runtime PRIVATE -Og -Wno-maybe-uninitialized -Wno-unknown-warning-option)
target_compile_definitions(gpulab_sim_runtime PRIVATE GPULAB_KOKKOS_TOOL="$<TARGET_FILE_NAME:gpulab_kokkos_tool>")
target_precompile_headers(gpulab_sim_runtime REUSE_FROM gpulab_precompiled)
target_link_libraries(gpulab_sim_runtime PUBLIC gpulab_sim_checks dw::dw ${CMAKE_DL_LIBS})
target_link_options(gpulab_sim_runtime INTERFACE LINKER:--wrap=__cxa_atexit)

add_link_options(${GPULAB_SIMULATOR_LINK_OPTIONS})
add_library(gpulab_cudart SHARED interposed.cpp "${cudart_generated}/refusals.cpp")
target_link_libraries(gpulab_cudart PRIVATE gpulab_sim_runtime)
target_precompile_headers(gpulab_cudart REUSE_FROM gpulab_precompiled)
target_link_options(gpulab_cudart PRIVATE "${cudart_generated}/aliases.ld"
  "LINKER:--version-script=${cudart_generated}/exports.map" LINKER:--exclude-libs,ALL
  "LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/interposed.list" LINKER:-z,nodelete)
set_target_properties(gpulab_cudart PROPERTIES OUTPUT_NAME cudart SUFFIX ".so.${CUDAToolkit_VERSION_MAJOR}")

# Every process of `gpulab run -- COMMAND` loads this, so it needs only the C library.
add_library(gpulab_build_hook MODULE build_hook.cpp)
target_compile_options(gpulab_build_hook PRIVATE -fno-exceptions)
target_link_options(gpulab_build_hook PRIVATE LINKER:--as-needed)
target_link_libraries(gpulab_build_hook PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(gpulab_cudart gpulab_build_hook)

# Kokkos loads these two. They leave the runtime's functions for the loader to find.
add_library(gpulab_kokkos_tool MODULE kokkos/tool.cpp)
add_library(gpulab_driver_api SHARED kokkos/driver_api.cpp)
set_target_properties(gpulab_driver_api PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)
foreach(library gpulab_kokkos_tool gpulab_driver_api)
  target_include_directories(${library} PRIVATE "${PROJECT_SOURCE_DIR}/common")
  add_dependencies(gpulab_cudart ${library})
endforeach()
