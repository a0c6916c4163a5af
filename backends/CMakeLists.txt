# A shipped backend is a plug-in like anyone's: it sees include/ and nothing else of gradgate.
function(gg_add_backend name)
  add_library(backend_${name} MODULE ${ARGN})
  target_include_directories(backend_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  set_target_properties(backend_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins
    INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS backend_${name} DESTINATION lib/gradgate/plugins)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
# The example is a project of its own, built against the installed header.
list(FILTER lists EXCLUDE REGEX "/example/CMakeLists.txt$")
foreach(list IN LISTS lists)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
