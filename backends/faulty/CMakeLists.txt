# Faults do their own arithmetic in double, whatever the node's types.
file(GLOB sources CONFIGURE_DEPENDS *.c faults/*.c)
gg_add_backend(faulty ${sources})
target_compile_definitions(backend_faulty PRIVATE GG_CPU_FLOAT64)
target_link_libraries(backend_faulty PRIVATE cpu_kernels)
