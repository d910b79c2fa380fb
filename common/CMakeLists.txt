# The headers that lab code includes.
add_library(gpulab_common INTERFACE)
target_include_directories(gpulab_common INTERFACE include)

# The records that the simulator writes and the grader reads.
add_library(gpulab_schema INTERFACE)
target_include_directories(gpulab_schema INTERFACE .)
target_link_libraries(gpulab_schema INTERFACE fmt::fmt nlohmann_json::nlohmann_json)

if(GPULAB_SIMULATOR AND CUDAToolkit_FOUND)
  add_subdirectory(simulator/runtime)
  add_subdirectory(simulator)
endif()
add_subdirectory(simulator/cards)
gpulab_add_part(image FOLDERS image USES gpulab_schema PRIVATE exif::exif JPEG::JPEG PNG::PNG)

if(BUILD_TESTING)
  gpulab_add_test(common_test
    SOURCES image/image_test.cpp include/gpulab/philox_test.cpp schema/schema_test.cpp
    LIBRARIES gpulab_common gpulab_image JPEG::JPEG PNG::PNG)
endif()
