pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
set(GG_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
    "Recordings and sample files. The tests that need them are skipped if it is absent")

set(suites core reference reports harness backends cli)
set(case_backends cpu)
set(skip_status 77)
# As in CMakePresets.json. With the default quarantine, much of the time goes into page faults.
set(asan_options abort_on_error=1:allocator_release_to_os_interval_ms=-1:quarantine_size_mb=32)

file(GLOB sources CONFIGURE_DEPENDS support/*.c)
list(FILTER sources EXCLUDE REGEX "/runner\\.c$") # nothing calls it, so each suite links it
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(test_support PUBLIC gg_core PkgConfig::CRITERION PkgConfig::JANSSON)
target_compile_definitions(test_support PUBLIC GG_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           GG_BUILD_DIR="${PROJECT_BINARY_DIR}" GG_SHARED_DIR="${GG_SHARED_DIR}")

add_custom_target(test_plugins ALL)
file(GLOB sources CONFIGURE_DEPENDS plugins/*.c compatibility/*.c)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_library(test_plugin_${name} MODULE ${source})
  target_include_directories(test_plugin_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(test_plugin_${name} PRIVATE m ${CMAKE_DL_LIBS})
  set_target_properties(test_plugin_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-plugins)
  add_dependencies(test_plugins test_plugin_${name})
endforeach()
set_property(TARGET test_plugin_first_release
             PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/compatibility/include)

foreach(suite IN LISTS suites)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${suite}/*.c)
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${suite} ${sources} support/runner.c)
  target_compile_options(test_${suite} PRIVATE -O0) # Criterion's macros are slow to optimise
  target_link_libraries(test_${suite} PRIVATE test_support ${CMAKE_DL_LIBS})
  foreach(library gg_harness gg_reports gg_reference)
    # The suite of a lower layer need not wait for the layers above it.
    if(TARGET ${library} AND (library STREQUAL gg_${suite} OR NOT TARGET gg_${suite}
                              OR suite STREQUAL harness))
      target_link_libraries(test_${suite} PRIVATE ${library})
    endif()
  endforeach()
  if(TARGET gradgate AND suite MATCHES "harness|backends|cli")
    add_dependencies(test_${suite} gradgate test_plugins)
  endif()
  add_test(NAME unit/${suite} COMMAND test_${suite})
  # Criterion exits 0 when it finds no test, and after a leak unless the leak aborts.
  set_tests_properties(unit/${suite} PROPERTIES
    LABELS "unit;${suite}" TIMEOUT 900 COST 100 FAIL_REGULAR_EXPRESSION "Tested: 0 "
    ENVIRONMENT ASAN_OPTIONS=${asan_options})
endforeach()

# The same program against the other major version, from scripts/fetch-openmpi5.
set(openmpi5 ${PROJECT_BINARY_DIR}/openmpi5)
if(TARGET gradgate-rank AND EXISTS ${openmpi5}/lib/libmpi.so)
  add_executable(rank_for_openmpi5 ${PROJECT_SOURCE_DIR}/harness/cli/rank.c)
  target_include_directories(rank_for_openmpi5 SYSTEM PRIVATE ${openmpi5}/include)
  target_link_libraries(rank_for_openmpi5 PRIVATE gg_harness -L${openmpi5}/lib
                        -l:libmpi.so -Wl,-rpath,${openmpi5}/lib)
  set_target_properties(rank_for_openmpi5 PROPERTIES OUTPUT_NAME gradgate-rank
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/openmpi5)
  add_dependencies(test_cli rank_for_openmpi5)
endif()

add_subdirectory(fuzz)
target_link_libraries(test_harness PRIVATE fuzz_targets)
target_link_libraries(test_backends PRIVATE tensor_core)

# ctest hides the output of a suite that passes, and with it Criterion's own skips.
add_test(NAME unit/shared-data
         COMMAND sh -c "test -d \"$0\" || exit ${skip_status}" ${GG_SHARED_DIR})
set_tests_properties(unit/shared-data PROPERTIES LABELS unit SKIP_RETURN_CODE ${skip_status})

if(TARGET backend_cuda-emulated)
  list(APPEND case_backends cuda-emulated)
  enable_language(CXX)
  add_executable(cuda_misuse backends/cuda_misuse.cpp)
  target_link_libraries(cuda_misuse PRIVATE cuda_emulator)
  add_dependencies(test_backends cuda_misuse)
endif()

# The known failures are those of one release, so the tests name its library.
target_compile_definitions(test_backends PRIVATE GG_CMAKE_COMMAND="${CMAKE_COMMAND}"
                           GG_PINNED_ONNXRUNTIME="${GG_PINNED_ONNXRUNTIME}")
if(GG_PINNED_ONNXRUNTIME)
  add_library(mock_onnxruntime MODULE mocks/onnxruntime.c)
  target_include_directories(mock_onnxruntime SYSTEM PRIVATE
                             $<TARGET_PROPERTY:backend_onnxruntime,INCLUDE_DIRECTORIES>)
  target_compile_definitions(mock_onnxruntime PRIVATE GG_REAL_LIBRARY="${GG_PINNED_ONNXRUNTIME}")
  target_link_libraries(mock_onnxruntime PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(mock_onnxruntime PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-plugins)
  add_dependencies(test_backends mock_onnxruntime)
  list(APPEND case_backends onnxruntime)
  set(options_onnxruntime :lib=${GG_PINNED_ONNXRUNTIME}
                          --expect backends/onnxruntime/known-failures.yaml)
  # ASan aborts at a throw unless the C++ library was there from the start, and ONNX Runtime needs
  # the one that came with it.
  if(GRADGATE_SANITIZE)
    get_filename_component(folder ${GG_PINNED_ONNXRUNTIME} DIRECTORY)
    foreach(program gradgate gradgate-rank)
      if(TARGET ${program})
        target_link_libraries(${program} PRIVATE -Wl,--push-state,--no-as-needed
                              ${folder}/libstdc++.so.6 -Wl,--pop-state)
      endif()
    endforeach()
  endif()
else()
  add_test(NAME onnxruntime/not-fetched COMMAND sh -c "exit ${skip_status}")
  set_tests_properties(onnxruntime/not-fetched PROPERTIES SKIP_RETURN_CODE ${skip_status})
endif()

if(TARGET gradgate)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/cases
       ${PROJECT_SOURCE_DIR}/cases/*.yaml ${PROJECT_SOURCE_DIR}/cases/*.yml)
  include(backends/judged.cmake)
  foreach(backend IN LISTS case_backends)
    set(reports)
    foreach(file IN LISTS files)
      string(REGEX REPLACE "\\.ya?ml$" "" stem ${file})
      get_filename_component(folder ${file} DIRECTORY)
      set(name ${backend}/${stem})
      set(report ${PROJECT_BINARY_DIR}/test-reports/${name})
      set(expected unjudged)
      if(NOT stem IN_LIST unjudged_${backend})
        set(expected judged)
        list(APPEND reports ${report})
      endif()
      list(REMOVE_ITEM unjudged_${backend} ${stem})
      add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
               COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/run-cases ${expected}
                       $<TARGET_FILE:gradgate> run cases/${file}
                       -b ${backend}${options_${backend}} --out ${report})
      set_tests_properties(${name} PROPERTIES
        LABELS "cases;${backend};${folder};${expected}" TIMEOUT 900
        SKIP_RETURN_CODE ${skip_status})
      if(expected STREQUAL judged)
        set_tests_properties(${name} PROPERTIES FIXTURES_SETUP reports_${backend})
      endif()
    endforeach()
    if(unjudged_${backend})
      message(SEND_ERROR "backends/judged.cmake names what cases/ lacks: ${unjudged_${backend}}")
    endif()

    # A file may lose one operator and still judge others. This reads the reports of them all.
    list(JOIN operators_${backend} " " operators)
    add_test(NAME ${backend}/operators
             COMMAND sh -c "command -v python3 || exit ${skip_status} && exec python3 -B \"$@\"" sh
                     ${CMAKE_CURRENT_SOURCE_DIR}/backends/test_operators.py "${operators}" ${reports})
    set_tests_properties(${backend}/operators PROPERTIES
      LABELS "cases;${backend}" FIXTURES_REQUIRED reports_${backend} SKIP_RETURN_CODE ${skip_status})
  endforeach()
endif()

if(TARGET gradgate)
  add_subdirectory(foreign)
endif()

# A user's program. The tests of the package build it against an installed library too.
add_executable(library_user library/user.c)
target_link_libraries(library_user PRIVATE gradgate::library m)
add_test(NAME library/user COMMAND library_user ${CMAKE_CURRENT_SOURCE_DIR}/library/line.yaml
                                   ${PROJECT_BINARY_DIR}/test-reports/library)
set_tests_properties(library/user PROPERTIES LABELS library TIMEOUT 900)

foreach(name in_process check)
  add_executable(library_${name} library/${name}.c)
  target_link_libraries(library_${name} PRIVATE gradgate::library m)
  add_test(NAME library/${name} COMMAND library_${name})
  set_tests_properties(library/${name} PROPERTIES LABELS library TIMEOUT 900)
endforeach()

add_executable(test_library library/api.c support/runner.c)
target_link_libraries(test_library PRIVATE test_support gradgate::library)
target_compile_options(test_library PRIVATE -O0)
add_dependencies(test_library backend_cpu)
add_test(NAME unit/library COMMAND test_library)
set_tests_properties(unit/library PROPERTIES
  LABELS "unit;library" TIMEOUT 900 FAIL_REGULAR_EXPRESSION "Tested: 0 "
  ENVIRONMENT ASAN_OPTIONS=${asan_options})

set(GG_TORCH_PYTHON ${PROJECT_SOURCE_DIR}/build/torch-env/bin/python CACHE STRING
    "A Python with torch and tests/python/requirements.txt. Tests that need one skip without it")
if(TARGET gradgate)
  add_subdirectory(python)
  # At a NaN, the vector loops of earlier releases differ from their own scalar tails.
  set(recent "import onnx, sys, torch\nsys.exit(torch.__version__ < '2.16')")
  add_test(NAME reference/nan_gradients WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli/kinks
           COMMAND sh -c "\"$0\" -c \"$1\" || exit ${skip_status} && shift && exec \"$@\""
                   ${GG_TORCH_PYTHON} ${recent} $<TARGET_FILE:gradgate> run nans.yaml
                   -b python:module=pytorch.py,python=${GG_TORCH_PYTHON}
                   --tolerances pytorch-only.yaml
                   --out ${PROJECT_BINARY_DIR}/test-reports/nan_gradients)
  set_tests_properties(reference/nan_gradients PROPERTIES
    TIMEOUT 900 SKIP_RETURN_CODE ${skip_status} ENVIRONMENT PYTHONDONTWRITEBYTECODE=1
    DISABLED ${GRADGATE_SANITIZE})
endif()

add_test(NAME package/moved-installation
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/moved-installation ${PROJECT_BINARY_DIR})
set_tests_properties(package/moved-installation PROPERTIES LABELS package TIMEOUT 900)

if(TARGET gpu_pack AND NOT GRADGATE_SANITIZE)
  add_test(NAME package/gpu-pack
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/gpu-pack ${PROJECT_BINARY_DIR})
  set_tests_properties(package/gpu-pack PROPERTIES LABELS package TIMEOUT 900)
endif()

# These need nothing but Python itself. The manual compiles programs with no sanitizer.
foreach(test reports/page docs/commands tools/includes)
  string(REPLACE / /test_ script ${test})
  add_test(NAME ${test}
           COMMAND sh -c "command -v python3 || exit ${skip_status} && exec python3 -B \"$@\"" sh
                   ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py $<TARGET_FILE:gradgate>)
  set_tests_properties(${test} PROPERTIES TIMEOUT 900 COST 100 SKIP_RETURN_CODE ${skip_status}
                       DISABLED ${GRADGATE_SANITIZE})
endforeach()

# A slice of bench/runtimes, on the runtime that is the quickest to install.
add_test(NAME runtimes/tract
         COMMAND sh -c "exec \"\${GRADGATE_TEST_PYTHON:-python3}\" -B \"$0\" \"$1\""
                 ${CMAKE_CURRENT_SOURCE_DIR}/backends/exec/test_tract.py $<TARGET_FILE:gradgate>)
set_tests_properties(runtimes/tract PROPERTIES LABELS runtimes TIMEOUT 900
                     SKIP_RETURN_CODE ${skip_status} DISABLED ${GRADGATE_SANITIZE})

# These need packages, which .ci/run installs.
foreach(test package/schemas tools/train_artifacts)
  string(REPLACE / /test_ script ${test})
  get_filename_component(label ${test} DIRECTORY)
  add_test(NAME ${test}
           COMMAND sh -c "exec \"\${GRADGATE_TEST_PYTHON:-python3}\" \"$0\" \"$1\""
                   ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py $<TARGET_FILE:gradgate>)
  set_tests_properties(${test} PROPERTIES LABELS ${label} TIMEOUT 900
                       SKIP_RETURN_CODE ${skip_status})
endforeach()
