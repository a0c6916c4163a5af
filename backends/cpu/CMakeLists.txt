# The kernels are written over the type `number`, and compiled once for each type that it stands
# for: number/ for all four, real/ for the floating ones and integer/ for the others.
foreach(folder movement number real integer)
  file(GLOB ${folder}_sources CONFIGURE_DEPENDS ${folder}/*.c)
endforeach()

# All but the entry point, so that the faulty backend can wrap it.
add_library(cpu_kernels STATIC array.c backend.c call.c convert.c supports.c training.c window.c
            ${movement_sources})
target_include_directories(cpu_kernels PUBLIC ${PROJECT_SOURCE_DIR}/include ..)
target_compile_definitions(cpu_kernels PRIVATE GG_CPU_VERSION="${PROJECT_VERSION}")
target_link_libraries(cpu_kernels PRIVATE PkgConfig::OPENBLAS PUBLIC m)

foreach(type FLOAT32 FLOAT64 INT64 UINT64)
  if(type MATCHES FLOAT)
    add_library(cpu_${type} OBJECT operators.c ${number_sources} ${real_sources})
  else()
    add_library(cpu_${type} OBJECT operators.c ${number_sources} ${integer_sources})
    target_compile_options(cpu_${type} PRIVATE -fwrapv -Wno-type-limits)
  endif()
  target_compile_definitions(cpu_${type} PRIVATE GG_CPU_${type})
  target_include_directories(cpu_${type} PRIVATE ${PROJECT_SOURCE_DIR}/include ..)
  target_link_libraries(cpu_${type} PRIVATE PkgConfig::OPENBLAS)
  target_sources(cpu_kernels PRIVATE $<TARGET_OBJECTS:cpu_${type}>)
endforeach()

gg_add_backend(cpu plugin.c)
target_link_libraries(backend_cpu PRIVATE cpu_kernels)
