# find_package(gradgate): the targets gradgate::gradgate, gradgate::backend and gradgate::library,
# and gradgate_add_tests.
include(${CMAKE_CURRENT_LIST_DIR}/gradgate-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/gradgate_add_tests.cmake)
