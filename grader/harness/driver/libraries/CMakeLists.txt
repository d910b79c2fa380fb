# A toolchain for each optional library that a lab is compared with, if this machine has it.

set(host_compile ${GPULAB_HOST_COMPILE} -std=c++17 "-I${PROJECT_SOURCE_DIR}/grader/harness")

find_package(OpenBLAS CONFIG QUIET)
if(OpenBLAS_FOUND)
  gpulab_add_toolchain(openblas
    VERSION "OpenBLAS ${OpenBLAS_VERSION}"
    COMPILE ${host_compile} "-isystem${OpenBLAS_INCLUDE_DIRS}"
    LIBRARIES ${OpenBLAS_LIBRARIES}
    DRIVER ${main} ${plain} ${on_host})
endif()

# Debian ships OpenCV's CMake package only with all of OpenCV, and two of its parts are enough.
find_path(OpenCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
find_library(OpenCV_CORE_LIBRARY opencv_core)
find_library(OpenCV_IMGPROC_LIBRARY opencv_imgproc)
if(OpenCV_INCLUDE_DIR AND OpenCV_CORE_LIBRARY AND OpenCV_IMGPROC_LIBRARY)
  file(STRINGS "${OpenCV_INCLUDE_DIR}/opencv2/core/version.hpp" version
    REGEX "define CV_VERSION_(MAJOR|MINOR|REVISION)")
  string(REGEX MATCHALL "[0-9]+" version "${version}")
  list(JOIN version . version)
  gpulab_add_toolchain(opencv
    VERSION "OpenCV ${version}"
    COMPILE ${host_compile} "-isystem${OpenCV_INCLUDE_DIR}"
    LIBRARIES "${OpenCV_IMGPROC_LIBRARY}" "${OpenCV_CORE_LIBRARY}"
    DRIVER ${main} ${plain} ${on_host})
endif()

find_package(Eigen3 CONFIG QUIET)
if(TARGET Eigen3::Eigen)
  get_target_property(eigen_folder Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
  gpulab_add_toolchain(eigen
    VERSION "Eigen ${Eigen3_VERSION}"
    COMPILE ${host_compile} "-isystem${eigen_folder}"
    DRIVER ${main} ${plain} ${on_host})
endif()

find_package(OpenCL QUIET)
find_path(OpenCL_CXX_INCLUDE_DIR CL/opencl.hpp HINTS "${OpenCL_INCLUDE_DIRS}")
if(OpenCL_FOUND AND OpenCL_CXX_INCLUDE_DIR)
  add_executable(opencl-platforms opencl_platforms.cpp)
  target_include_directories(opencl-platforms PRIVATE ../..)
  target_link_libraries(opencl-platforms PRIVATE OpenCL::OpenCL)
  add_dependencies(first opencl-platforms)
  set_target_properties(opencl-platforms PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/toolchains")
  gpulab_add_toolchain(opencl
    VERSION "OpenCL headers ${OpenCL_VERSION_STRING}"
    COMPILE ${host_compile} "-I${OpenCL_CXX_INCLUDE_DIR}"
    LIBRARIES ${OpenCL_LIBRARIES}
    DRIVER ${main} ${plain} ${on_host})
endif()

if(TARGET CUDA::cublas)
  gpulab_add_toolchain(cublas
    VERSION "cuBLAS of CUDA ${CUDAToolkit_VERSION}"
    COMPILE ${GPULAB_NVCC_COMPILE} -std=c++17 "-I${PROJECT_SOURCE_DIR}/grader/harness"
    LIBRARIES "$<TARGET_FILE:CUDA::cublas>" ${GPULAB_CUDA_LIBRARIES}
    DRIVER ${main} ${plain} ${on_cuda})
endif()
