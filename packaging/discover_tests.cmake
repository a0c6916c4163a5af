# ctest includes this each time it starts, so a new case needs no new configuration.
execute_process(COMMAND "${program}" list ${cases} ${selection} WORKING_DIRECTORY "${folder}"
                OUTPUT_VARIABLE names RESULT_VARIABLE status ERROR_QUIET)

# Cases that cannot be read must show as a failure, and not as fewer tests.
if(NOT status EQUAL 0)
  add_test("${prefix}/list-of-cases" "${program}" list ${cases} ${selection})
  set_tests_properties("${prefix}/list-of-cases" PROPERTIES WORKING_DIRECTORY "${folder}"
                       LABELS gradgate)
endif()

# Names hold brackets and semicolons, which CMake's lists would take for their own.
string(REPLACE "%" "%p" names "${names}")
string(REPLACE ";" "%s" names "${names}")
string(REPLACE "[" "%l" names "${names}")
string(REPLACE "]" "%r" names "${names}")
string(REPLACE "\\" "%b" names "${names}")
string(REGEX MATCHALL "[^\n]+" names "${names}")
list(REMOVE_DUPLICATES names)
foreach(name IN LISTS names)
  string(REPLACE "%s" ";" name "${name}")
  string(REPLACE "%l" "[" name "${name}")
  string(REPLACE "%r" "]" name "${name}")
  string(REPLACE "%b" "\\" name "${name}")
  string(REPLACE "%p" "%" name "${name}")
  string(MAKE_C_IDENTIFIER "${prefix}_${name}" plain)
  string(SUBSTRING "${plain}" 0 100 plain)
  string(MD5 digest "${prefix}/${name}")
  string(SUBSTRING ${digest} 0 8 digest)
  add_test("${prefix}/${name}" "${program}" run ${cases} -k "${name}" ${arguments}
           --out "${reports}/${plain}-${digest}")
  set_tests_properties("${prefix}/${name}" PROPERTIES WORKING_DIRECTORY "${folder}"
                       LABELS gradgate SKIP_REGULAR_EXPRESSION "\ngradgate: nothing was judged\n")
endforeach()
