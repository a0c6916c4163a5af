# A backend's project. It fetches gradgate from REPOSITORY if that is set, or else finds it.
cmake_minimum_required(VERSION 3.21)
project(my_backend LANGUAGES C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(gradgate GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(gradgate)
else()
  find_package(gradgate 0.1 REQUIRED)
endif()

add_library(my_backend MODULE softsign.c)
target_link_libraries(my_backend PRIVATE gradgate::backend m)

enable_testing()
gradgate_add_tests(BACKEND my_backend CASES cases.yaml DIMS m=2 ARGS --deterministic)
gradgate_add_tests(BACKEND faulty OPTIONS fault=scaled op=Exp CASES cases.yaml SELECT --op Exp)
gradgate_add_tests(BACKEND cpu NAME unreadable CASES absent.yaml)

add_executable(user user.c)
target_link_libraries(user PRIVATE gradgate::library m)
add_test(NAME library COMMAND user ${PROJECT_SOURCE_DIR}/line.yaml scratch)
