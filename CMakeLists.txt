cmake_minimum_required(VERSION 3.21)
project(gradgate VERSION 0.1.0 LANGUAGES C)

option(GRADGATE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GRADGATE_WERROR "Treat warnings as errors" OFF)
option(GRADGATE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# The compiler may not fuse a*b+c: the reference must give the same bits on every machine.
set(c_options -Wall -Wextra -Wshadow -Wvla -Wno-missing-field-initializers -ffp-contract=off
              -fno-math-errno)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  list(APPEND c_options -O2) # in a project that fetches gradgate, and names no build type
endif()
if(GRADGATE_WERROR)
  list(APPEND c_options -Werror)
endif()
if(GRADGATE_SANITIZE)
  set(sanitizers -fsanitize=address -fsanitize=undefined -fsanitize=float-cast-overflow
                 -fno-sanitize-recover=all)
  list(APPEND c_options ${sanitizers} -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${c_options}>")
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET libprotobuf-c)
pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET sleef)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
find_program(PROTOC_C protoc-c REQUIRED)
find_path(RANDOM123_INCLUDE Random123/philox.h REQUIRED)

add_subdirectory(core)
add_subdirectory(reference)
add_subdirectory(backends)
add_subdirectory(reports)
add_subdirectory(harness)

# The program looks in these folders, relative to itself.
install(TARGETS gradgate EXPORT gradgate DESTINATION bin)
install(TARGETS libgradgate EXPORT gradgate DESTINATION lib)
install(DIRECTORY include/gradgate DESTINATION include)
install(DIRECTORY cases tolerances backends/example DESTINATION share/gradgate)
add_subdirectory(packaging)

if(GRADGATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools)
  add_subdirectory(bench)
endif()
