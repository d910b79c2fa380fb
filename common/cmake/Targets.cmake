# How the kit's own C++ is compiled and tested.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON) # So that what is built can be moved.

# A student waits for this build. Most of its cost is templates, which each unit instantiates again,
# so a target is one unit.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# The simulator's loops over lanes vectorise only with these, and a precompiled header must match.
add_compile_options(-fno-math-errno -fno-trapping-math)
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(gpulab_precompiled OBJECT "${PROJECT_BINARY_DIR}/precompiled.cpp")
target_precompile_headers(gpulab_precompiled PRIVATE "${CMAKE_CURRENT_LIST_DIR}/precompiled.hpp")
target_link_libraries(gpulab_precompiled PRIVATE fmt::fmt)

if(GPULAB_WERROR)
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror)
else()
  # g++ takes a tenth less time if it looks for no warnings, and seldom collects its garbage.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=786432>)
endif()

# The files and folders that no copy of the kit carries.
set(gpulab_test_names "end_to_end|testing|benchmarks?|[^/]*_test[.]cpp")

include(GoogleTest)

# Test programs stay out of `all`, so that a student's first build is short.
# Several of them expect Kokkos to be there.
add_custom_target(tests COMMAND gpulab setup)

# gpulab_add_test(NAME SOURCES file... [LIBRARIES target...] [FILTER googletest_filter])
function(gpulab_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "FILTER" "SOURCES;LIBRARIES")
  add_executable(${name} EXCLUDE_FROM_ALL ${ARG_SOURCES})
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 20)
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE "GPULAB_BUILT=\"${PROJECT_BINARY_DIR}\"")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_FILTER "*${ARG_FILTER}"
    PROPERTIES ENVIRONMENT GPULAB_PROGRESS_SECONDS=86400) # Output must not depend on the clock.
  add_dependencies(tests ${name})
endfunction()

# gpulab_add_part(NAME FOLDERS folder... [OPTIONS flag...] [USES target...] [PRIVATE target...])
# Makes the library gpulab_NAME of every source under the folders, so a new file needs no entry.
function(gpulab_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "FOLDERS;OPTIONS;USES;PRIVATE")
  list(TRANSFORM ARG_FOLDERS APPEND "/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${ARG_FOLDERS})
  list(FILTER sources EXCLUDE REGEX "(^main|/main|_test)\\.cpp$|/(programs|templates)/")
  # A folder inside another may belong to an earlier part.
  get_property(taken DIRECTORY PROPERTY GPULAB_TAKEN_SOURCES)
  list(REMOVE_ITEM sources "" ${taken})
  set_property(DIRECTORY APPEND PROPERTY GPULAB_TAKEN_SOURCES ${sources})
  add_library(gpulab_${name} STATIC ${sources})
  target_compile_options(gpulab_${name} PRIVATE ${ARG_OPTIONS})
  target_link_libraries(gpulab_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_PRIVATE})
  if(NOT "-O0" IN_LIST ARG_OPTIONS)
    target_precompile_headers(gpulab_${name} REUSE_FROM gpulab_precompiled)
  endif()
endfunction()
