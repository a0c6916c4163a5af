# bench/speed builds these.
add_executable(time_gemm EXCLUDE_FROM_ALL time_gemm.c)
target_link_libraries(time_gemm PRIVATE gg_harness PkgConfig::OPENBLAS)

add_executable(time_reference EXCLUDE_FROM_ALL time_reference.c)
target_link_libraries(time_reference PRIVATE gg_harness)
