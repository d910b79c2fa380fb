gpulab_add_part(cases FOLDERS cases OPTIONS -O1
  USES gpulab_base gpulab_common gpulab_image GTest::gtest PRIVATE ZLIB::ZLIB)

# What a lab's cases link, and what its drivers link. The rest of a driver is built where it runs.
add_library(gpulab_harness SHARED cases/main.cpp)
target_link_libraries(gpulab_harness PRIVATE gpulab_cases)
add_library(gpulab_driver STATIC driver/arguments.cpp driver/crash_record.cpp driver/main.cpp)
target_include_directories(gpulab_driver PUBLIC . ../../common/include)
set_target_properties(gpulab_harness gpulab_driver PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib" ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
