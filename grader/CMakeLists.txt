# A student waits for this build, and most of the grader only waits for compilers and programs. So
# little of it is optimised, and CLI11, which is slow in an optimiser, is not.
gpulab_add_part(base FOLDERS base course/results migrations/results harness/run OPTIONS -Og
  USES gpulab_schema Threads::Threads PRIVATE ICU::i18n ICU::uc seccomp::seccomp)
target_include_directories(gpulab_base PUBLIC . harness)

# Three programs, each with the commands of the one before it. The launcher builds the first that
# has the command. Their parts are declared from the innermost folders out.
gpulab_add_part(student OPTIONS -O0
  FOLDERS markdown views/compare standalone student/export student/notebook student/quiz cli/student
  USES gpulab_everyday PRIVATE cmark-gfm::cmark-gfm LibArchive::LibArchive)
gpulab_add_part(everyday OPTIONS -O0 FOLDERS course migrations/course pipeline views student cli/everyday
  USES gpulab_base gpulab_image gpulab_sim_cards tomlplusplus::tomlplusplus CLI11::CLI11
  PRIVATE LibArchive::LibArchive LibXslt::LibXslt LibXml2::LibXml2)
target_compile_definitions(gpulab_everyday PUBLIC "GPULAB_VERSION=\"${PROJECT_VERSION}\""
  PRIVATE GPULAB_PRECOMPILED="CMakeFiles/gpulab_precompiled.dir/cmake_pch.hxx")
add_subdirectory(views/pages)
gpulab_add_part(instructor FOLDERS instructor migrations/records validation delivery OPTIONS -O1
  USES gpulab_student PRIVATE LibArchive::LibArchive ICU::uc)
target_compile_definitions(gpulab_instructor PRIVATE "GPULAB_TEST_NAMES=\"${gpulab_test_names}\"")
gpulab_add_part(cli FOLDERS cli OPTIONS -O0 USES gpulab_instructor)

# Of a template that several parts have, the linker takes the first copy, so the optimised part goes
# first. The commands are objects too, since a weak reference pulls nothing out of a library.
set(objects $<TARGET_OBJECTS:gpulab_base>)
foreach(part everyday student cli)
  string(REPLACE -cli "" program gpulab-${part})
  list(APPEND objects $<TARGET_OBJECTS:gpulab_${part}>)
  add_executable(${program} cli/main.cpp ${objects})
  target_link_libraries(${program} PRIVATE gpulab_${part})
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  add_dependencies(${program} gpulab_harness gpulab_driver)
  if(GPULAB_SIMULATOR AND CUDAToolkit_FOUND)
    add_dependencies(${program} gpulab_cudart)
  endif()
endforeach()

if(BUILD_TESTING)
  add_subdirectory(end_to_end)
endif()
