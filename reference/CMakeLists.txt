file(GLOB sources CONFIGURE_DEPENDS program/*.c fuzz/*.c kernels/*.c)
file(GLOB_RECURSE operators CONFIGURE_DEPENDS ops/*.c)

set(table ${CMAKE_CURRENT_BINARY_DIR}/ops.c)
add_custom_command(
  OUTPUT ${table}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/ops -DOUTPUT=${table}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/collect_ops.cmake
  DEPENDS ${operators} collect_ops.cmake
  VERBATIM)

add_library(gg_reference STATIC ${sources} ${operators} ${table})
target_link_libraries(gg_reference PUBLIC gg_core)
