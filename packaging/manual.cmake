# Writes the man page from the program's --help, and so from its tables of commands and options.
#   cmake -D PROGRAM=gradgate -D VERSION=1.2.3 -D OUTPUT=gradgate.1 -P manual.cmake
cmake_minimum_required(VERSION 3.21)

execute_process(COMMAND ${PROGRAM} --help OUTPUT_VARIABLE overview COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n  [a-z][a-z-]*" names "${overview}")
foreach(name IN LISTS names)
  string(STRIP ${name} name)
  execute_process(COMMAND ${PROGRAM} ${name} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" help "${help}")
  string(REGEX REPLACE "^usage: ([^\n]*)\n([^\n]*)\n" ".SS \"\\1\"\n\\\\&\\2" help "${help}")
  string(REGEX REPLACE "\n +((-., )?--[^ ]+)( [^ \n]*) +" "\n.TP\n\\\\fB\\1\\\\fP\\\\fI\\3\\\\fP\n\\\\&"
         help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  string(APPEND COMMANDS "${help}")
endforeach()
string(STRIP "${COMMANDS}" COMMANDS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/gradgate.1.in ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
