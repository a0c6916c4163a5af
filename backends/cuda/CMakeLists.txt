# One set of sources makes two backends: `cuda` with nvcc, and `cuda-emulated` with the host's C++.
include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  message(STATUS "No C++ compiler: the cuda and cuda-emulated backends are left out")
  return()
endif()
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

set(cuda_folder ${CMAKE_CURRENT_SOURCE_DIR})
file(GLOB cuda_sources CONFIGURE_DEPENDS *.cpp *.cu ops/*.cpp ops/*.cu)

function(add_cuda_backend name)
  gg_add_backend(${name} ${cuda_sources})
  target_include_directories(backend_${name} PRIVATE ${cuda_folder})
  target_compile_definitions(backend_${name} PRIVATE GG_CUDA_NAME="${name}"
                             GG_CUDA_VERSION="${PROJECT_VERSION}")
endfunction()

add_subdirectory(emulator)
