file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(gg_harness STATIC ${sources})
target_include_directories(gg_harness PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(gg_harness PUBLIC GG_VERSION="${PROJECT_VERSION}")
target_link_libraries(gg_harness PUBLIC gg_reports gg_reference PkgConfig::JANSSON
                                 PRIVATE PkgConfig::YAML ZLIB::ZLIB ${CMAKE_DL_LIBS})

add_executable(gradgate main.c)
target_link_libraries(gradgate PRIVATE gg_harness)
set_target_properties(gradgate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The program finds what it ships beside itself.
foreach(folder cases tolerances)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${folder} SYMBOLIC)
endforeach()
