// The table of faults, in families that each end with a NULL name.
#include "faulty/fault.h"

extern const gg_fault gg_gemm_faults[], gg_formula_faults[], gg_memory_faults[], gg_half_faults[],
    gg_general_faults[], gg_training_faults[];
extern const gg_fault gg_normalization_faults[], gg_value_faults[], gg_pool_faults[],
    gg_tile_faults[], gg_indexing_faults[], gg_dropout_faults[], gg_attention_faults[],
    gg_state_faults[];

static const gg_fault *const families[] = {
    gg_normalization_faults, gg_value_faults,   gg_pool_faults,    gg_tile_faults,
    gg_indexing_faults,      gg_dropout_faults, gg_gemm_faults,    gg_half_faults,
    gg_attention_faults,     gg_state_faults,   gg_formula_faults, gg_memory_faults,
    gg_general_faults,       gg_training_faults};

const gg_fault *gg_fault_at(int32_t index) {
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        for (const gg_fault *fault = families[i]; fault->name; fault++)
            if (index-- == 0)
                return fault;
    return NULL;
}
