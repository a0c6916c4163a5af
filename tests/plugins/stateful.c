// An op-level Softmax of float32 rows that keeps state between calls, or cannot take an empty
// batch, as `mode` says.
#include <gradgate/backend.h>

#include <math.h>
#include <signal.h>
#include <stdio.h>

static char mode[32];

static int is(const char *name) {
    return strcmp(mode, name) == 0;
}

static gg_backend_status create(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error) {
    (void)instance;
    (void)info;
    (void)error;
    snprintf(mode, sizeof mode, "%s", config->option_count ? config->values[0] : "");
    return GG_BACKEND_OK;
}

static uint32_t supports(void *instance, const gg_backend_node *node) {
    (void)instance;
    return strcmp(node->op_type, "Softmax") == 0 && node->inputs[0]->type == GG_TYPE_FLOAT32;
}

static gg_backend_status forward(void *instance, gg_backend_call *call) {
    (void)instance;
    static int follows_empty;
    static float first_element; // of the first call that had one
    const gg_backend_tensor *x = call->node->inputs[0];
    int64_t count = gg_backend_count(x), length = x->shape[x->rank - 1];
    if (!count && is("crashes_if_empty"))
        raise(SIGKILL);
    if (!count && (is("declines_if_empty") || is("fails_if_empty")))
        return is("fails_if_empty") ? GG_BACKEND_FAILED : GG_BACKEND_UNSUPPORTED;
    float *y = call->result(call, 0, x->rank, x->shape)->data;
    memcpy(y, x->data, (size_t)count * sizeof *y);
    if (count && is("keeps_first"))
        y[0] = first_element = first_element ? first_element : y[0];
    if (count && follows_empty && is("wrong_after_empty"))
        y[0] = 0;
    follows_empty = !count;
    for (float *row = y; row < y + count; row += length) {
        double total = 0;
        for (int64_t i = 0; i < length; i++)
            total += exp(row[i]);
        for (int64_t i = 0; i < length; i++)
            row[i] = (float)(exp(row[i]) / total);
    }
    return GG_BACKEND_OK;
}

const gg_backend *gradgate_backend(void) {
    static const gg_backend table = {GG_BACKEND_ABI, sizeof table,         "stateful",
                                     create,         .supports = supports, .forward = forward};
    return &table;
}
