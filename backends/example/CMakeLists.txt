# A project of its own, which needs only gradgate's installed header:
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(example LANGUAGES C)

find_path(GRADGATE_INCLUDE gradgate/backend.h REQUIRED)

add_library(example MODULE softsign.c)
target_include_directories(example PRIVATE ${GRADGATE_INCLUDE})
target_link_libraries(example PRIVATE m)
set_target_properties(example PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
