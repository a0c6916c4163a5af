// The entry point of the cpu plug-in.
#include "cpu/backend.h"

const gg_backend *gradgate_backend(void) {
    return &gg_cpu_backend;
}
