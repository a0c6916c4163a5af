# Writes the operator table, gg_ops, from the definitions in FOLDER.
file(GLOB files ${FOLDER}/*.c)
set(names)
foreach(file IN LISTS files)
  file(READ ${file} text)
  string(REGEX MATCHALL "\nconst gg_op gg_op_[a-z0-9_]+" found "${text}")
  list(TRANSFORM found REPLACE ".* " "")
  list(APPEND names ${found})
endforeach()
list(SORT names)
list(JOIN names ", " declared)
list(JOIN names ", &" listed)
file(WRITE ${OUTPUT} "#include \"reference/op.h\"
extern const gg_op ${declared};
const gg_op *const gg_ops[] = {&${listed}, NULL};
")
