// Faults in what a kernel keeps from one call to the next.
#include <stdlib.h>

#include "faulty/fault.h"

// Whether the state was made for weights of this type and shape. From now on it is.
static bool knows_weights(gg_site *site) {
    gg_fault_state *state = site->state;
    gg_cpu_shape shape = gg_cpu_input_shape(&site->call, 1);
    bool knows = state->type == site->inputs[1]->type && gg_cpu_same_shape(&state->shape, &shape);
    state->type = site->inputs[1]->type;
    state->shape = shape;
    return knows;
}

// The weight is packed again only if it is another buffer.
static void stale_packed_weight(gg_site *site) {
    gg_fault_state *state = site->state;
    const gg_backend_tensor *weight = site->inputs[1];
    const gg_cpu_array *values = gg_cpu_input_as(&site->call, 1, weight->type);
    if (!knows_weights(site) || state->address != weight->data) {
        size_t bytes = (size_t)values->count * gg_backend_element_size(weight->type);
        free(state->copy);
        state->copy = malloc(bytes);
        state->address = state->copy ? weight->data : NULL;
        gg_cpu_require(&site->call, state->copy, "out of memory");
        memcpy(state->copy, values->data, bytes);
    }
    gg_site_replace(site, &site->inputs[1],
                    gg_cpu_wrap(&site->call, state->copy, weight->type, values->shape));
    gg_site_run(site);
}

static bool has_weight_matrix(const gg_backend_node *node) {
    return node->inputs[1]->rank == 2 && gg_backend_count(node->inputs[1]) > 0;
}

// New weights are noted before the exit for an empty result, but described after it.
static void conv_state_after_empty_run(gg_site *site) {
    bool is_empty = gg_backend_count(site->node.outputs[0]) == 0;
    if (!knows_weights(site))
        site->state->is_complete = !is_empty;
    gg_cpu_require(&site->call, is_empty || site->state->is_complete,
                   "the descriptor of the weights is not set");
    gg_site_run(site);
}

const gg_fault gg_state_faults[] = {
    {"stale_packed_weight", "the packed copy of an earlier weight in the same buffer is used",
     "MatMul", GG_FORWARD, stale_packed_weight, .applies = has_weight_matrix,
     .needs = "a second call with another weight matrix, which node checks make"},
    {"conv_state_after_empty_run", "the early exit for an empty input leaves its plan half made",
     "Conv", GG_FORWARD, conv_state_after_empty_run,
     .needs = "an empty input and then a full one, which node checks make"},
    {0},
};
