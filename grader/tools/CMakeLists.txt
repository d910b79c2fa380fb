gpulab_add_part(tools FOLDERS accuracy agreement bundle editor export manual matrix_market notebook standalone
  USES gpulab_student)

# CHOLMOD reads Matrix Market files, in a program of its own. Its static library serves without a
# BLAS, which the shared one would load.
include(CheckCXXSymbolExists)
find_path(CHOLMOD_INCLUDE_DIR cholmod.h PATH_SUFFIXES suitesparse)
find_library(CHOLMOD_LIBRARY NAMES libcholmod.a cholmod)
find_library(CHOLMOD_CONFIG_LIBRARY suitesparseconfig)
if(CHOLMOD_INCLUDE_DIR AND CHOLMOD_LIBRARY AND CHOLMOD_CONFIG_LIBRARY)
  set(CMAKE_REQUIRED_INCLUDES "${CHOLMOD_INCLUDE_DIR}")
  set(CMAKE_REQUIRED_LIBRARIES "${CHOLMOD_LIBRARY}" "${CHOLMOD_CONFIG_LIBRARY}" OpenMP::OpenMP_CXX)
  check_cxx_symbol_exists(cholmod_read_sparse cholmod.h GPULAB_CHOLMOD_LINKS)
endif()
if(GPULAB_CHOLMOD_LINKS)
  add_executable(gpulab-read-matrix matrix_market/main.cpp)
  target_include_directories(gpulab-read-matrix SYSTEM PRIVATE "${CHOLMOD_INCLUDE_DIR}")
  target_link_libraries(gpulab-read-matrix PRIVATE ${CMAKE_REQUIRED_LIBRARIES})
  set_target_properties(gpulab-read-matrix PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  add_dependencies(first gpulab-read-matrix)
endif()
