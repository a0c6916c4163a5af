// Identity and Cast: copies, which the call converts to the output's type.
#include "cpu/movement/movement.h"

static void copy_forward(gg_cpu_call *call) {
    gg_cpu_emit(call, 0, gg_cpu_raw(call, 0));
}

static bool casts_ordinary_types(const gg_backend_node *node) {
    return gg_backend_input(node, 0) && node->inputs[0]->type <= GG_TYPE_BFLOAT16 &&
           node->output_count == 1 && node->output_types[0] <= GG_TYPE_BFLOAT16;
}

const gg_cpu_op gg_cpu_cast_ops[] = {
    {"Identity", 1, copy_forward, .any_type = true},
    {"Cast", 6, copy_forward, .attributes = "to saturate round_mode",
     .accepts = casts_ordinary_types, .any_type = true},
    {"CastLike", 15, copy_forward, .attributes = "saturate round_mode",
     .accepts = casts_ordinary_types, .any_type = true},
    {"Dropout", 7, gg_cpu_dropout_forward, .attributes = "ratio seed", .any_type = true},
    {0},
};
