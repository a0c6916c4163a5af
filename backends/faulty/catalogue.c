// The table of faults, in families that each end with a NULL name.
#include "faulty/fault.h"

extern const gg_fault gg_gemm_faults[], gg_formula_faults[], gg_memory_faults[],
    gg_general_faults[];

static const gg_fault *const families[] = {gg_gemm_faults, gg_formula_faults, gg_memory_faults,
                                           gg_general_faults};

const gg_fault *gg_fault_at(int32_t index) {
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        for (const gg_fault *fault = families[i]; fault->name; fault++)
            if (index-- == 0)
                return fault;
    return NULL;
}
