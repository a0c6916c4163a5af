// A plug-in that knows only the first release's header: LeakyRelu in float32, with its own backward
// and saved state, and plain gradient descent.
#include <gradgate/backend.h>

#include <stdlib.h>

static gg_backend_status create(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error) {
    (void)instance, (void)error;
    info->version = config->option_count ? config->values[0] : "";
    info->device = "an old device";
    return GG_BACKEND_OK;
}

static uint32_t supports(void *instance, const gg_backend_node *node) {
    (void)instance;
    return strcmp(node->op_type, "LeakyRelu") == 0 && node->inputs[0]->type == GG_TYPE_FLOAT32
               ? GG_BACKEND_FORWARD | GG_BACKEND_BACKWARD
               : 0;
}

static gg_backend_status scale_negatives(gg_backend_call *call, const float *values, float slope) {
    const gg_backend_tensor *x = call->node->inputs[0];
    float *result = call->result(call, 0, x->rank, x->shape)->data;
    for (int64_t i = 0; i < gg_backend_count(x); i++)
        result[i] = ((const float *)x->data)[i] > 0 ? values[i] : slope * values[i];
    return GG_BACKEND_OK;
}

static gg_backend_status forward(void *instance, gg_backend_call *call) {
    (void)instance;
    float slope = gg_backend_float(call->node, "alpha", 0.01F);
    if (call->node->wants_gradient && (call->saved = malloc(sizeof slope)))
        *(float *)call->saved = slope;
    return scale_negatives(call, call->node->inputs[0]->data, slope);
}

static gg_backend_status backward(void *instance, gg_backend_call *call) {
    (void)instance;
    return scale_negatives(call, call->cotangents[0]->data, *(const float *)call->saved);
}

static void release_saved(void *instance, void *saved) {
    (void)instance;
    free(saved);
}

static gg_backend_status update(void *instance, gg_backend_training *call) {
    (void)instance;
    if (call->optimizer != GG_BACKEND_SGD || call->momentum != 0)
        return GG_BACKEND_UNSUPPORTED;
    for (int32_t k = 0; k < call->parameter_count && !call->overflow; k++) {
        gg_backend_parameter *p = call->parameters[k];
        float *value = p->value->data;
        for (int64_t i = 0; p->used && i < gg_backend_count(p->value); i++)
            value[i] -= (float)(call->rate * (((const float *)p->gradient->data)[i] +
                                              call->weight_decay * value[i]));
        p->updates += p->used;
    }
    return GG_BACKEND_OK;
}

const gg_backend *gradgate_backend(void) {
    static const gg_backend table = {GG_BACKEND_ABI,       sizeof table,
                                     "first_release",      create,
                                     .supports = supports, .forward = forward,
                                     .backward = backward, .release_saved = release_saved,
                                     .update = update};
    return &table;
}
