// Neg in float32, with bugs that only some cases reach. The option `bugs` has a letter for each:
// `l` is wrong from a last axis of 33 on, `r` at rank 4, and `s` after 40 calls.
#include <gradgate/backend.h>

#include <stdbool.h>

static const char *bugs = "";

static gg_backend_status create(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error) {
    (void)info;
    (void)error;
    static char kept[8];
    *instance = kept;
    if (config->option_count)
        bugs = strncpy(kept, config->values[0], sizeof kept - 1);
    return GG_BACKEND_OK;
}

static uint32_t supports(void *instance, const gg_backend_node *node) {
    (void)instance;
    bool is_neg = strcmp(node->op_type, "Neg") == 0 && node->inputs[0]->type == GG_TYPE_FLOAT32;
    return is_neg ? GG_BACKEND_FORWARD : 0;
}

static gg_backend_status forward(void *instance, gg_backend_call *call) {
    (void)instance;
    static int calls;
    const gg_backend_tensor *x = call->node->inputs[0];
    gg_backend_tensor *y = call->result(call, 0, x->rank, x->shape);
    if (!y)
        return GG_BACKEND_FAILED;
    bool is_wrong = (strchr(bugs, 'l') && x->rank && x->shape[x->rank - 1] >= 33) ||
                    (strchr(bugs, 'r') && x->rank == 4) || (strchr(bugs, 's') && ++calls > 40);
    for (int64_t i = 0; i < gg_backend_count(x); i++)
        ((float *)y->data)[i] = is_wrong ? 7 : -((const float *)x->data)[i];
    return GG_BACKEND_OK;
}

const gg_backend *gradgate_backend(void) {
    static const gg_backend table = {.abi = GG_BACKEND_ABI,
                                     .size = sizeof table,
                                     .name = "corners",
                                     .create = create,
                                     .supports = supports,
                                     .forward = forward};
    return &table;
}
