file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER sources EXCLUDE REGEX "^(api|cli)/")
add_library(gg_harness STATIC ${sources})
target_include_directories(gg_harness PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(gg_harness PUBLIC gg_reports gg_reference
                                 PRIVATE ZLIB::ZLIB ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER sources EXCLUDE REGEX "/(rank|loopback)\\.c$")
add_executable(gradgate ${sources})
target_link_libraries(gradgate PRIVATE gg_harness)
set_target_properties(gradgate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The process of one rank. Only it links MPI, so the rest runs where there is none.
pkg_check_modules(OPEN_MPI IMPORTED_TARGET ompi-c)
if(OPEN_MPI_FOUND AND NOT GRADGATE_PORTABLE)
  add_executable(gradgate-rank cli/rank.c)
  target_link_libraries(gradgate-rank PRIVATE gg_harness PkgConfig::OPEN_MPI)
  set_target_properties(gradgate-rank PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  install(TARGETS gradgate-rank DESTINATION bin)

  # It goes into mpirun, which has no sanitizer.
  add_library(loopback MODULE cli/loopback.c)
  target_compile_options(loopback PRIVATE -fno-sanitize=all)
  target_link_options(loopback PRIVATE -fno-sanitize=all)
  set_target_properties(loopback PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/preload)
  add_dependencies(gradgate-rank loopback)
  install(TARGETS loopback DESTINATION lib/gradgate/preload)
endif()

# Only what gradgate.h declares is visible.
file(GLOB sources CONFIGURE_DEPENDS api/*.c)
add_library(libgradgate SHARED ${sources})
target_include_directories(libgradgate PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:include>)
target_link_libraries(libgradgate PRIVATE gg_harness ${CMAKE_DL_LIBS})
set_target_properties(libgradgate PROPERTIES
  OUTPUT_NAME gradgate EXPORT_NAME library SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_options(libgradgate INTERFACE ${sanitizers})
add_dependencies(libgradgate gradgate)

# The program finds what it ships beside itself.
foreach(folder cases cases-large tolerances)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${folder} SYMBOLIC)
endforeach()
