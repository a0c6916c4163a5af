// Identity, Cast, and Dropout in inference: copies, which the call converts to the output's type.
#include "cpu/movement/movement.h"

static void copy_forward(gg_cpu_call *call) {
    gg_cpu_emit(call, 0, gg_cpu_raw(call, 0));
}

static bool casts_ordinary_types(const gg_backend_node *node) {
    return gg_backend_input(node, 0) && node->inputs[0]->type <= GG_TYPE_BFLOAT16 &&
           node->output_count == 1 && node->output_types[0] <= GG_TYPE_BFLOAT16;
}

static void dropout_forward(gg_cpu_call *call) {
    if (gg_backend_input(call->node, 2) && gg_cpu_integer(call, 2))
        gg_cpu_decline(call, "Dropout in training mode");
    copy_forward(call);
    if (gg_cpu_wants_output(call, 1)) {
        gg_cpu_array *mask = gg_cpu_result_as(call, 1, GG_TYPE_BOOL, gg_cpu_input_shape(call, 0));
        memset(mask->data, 1, (size_t)mask->count);
    }
}

const gg_cpu_op gg_cpu_cast_ops[] = {
    {"Identity", 1, copy_forward, .any_type = true},
    {"Cast", 6, copy_forward, .attributes = "to saturate round_mode",
     .accepts = casts_ordinary_types, .any_type = true},
    {"CastLike", 15, copy_forward, .attributes = "saturate round_mode",
     .accepts = casts_ordinary_types, .any_type = true},
    {"Dropout", 7, dropout_forward, .attributes = "ratio seed", .any_type = true},
    {0},
};
