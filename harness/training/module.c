// The life of a module, and its state.
#include "harness/training/lockstep.h"

#include <stdlib.h>

static gg_status zeros_like(const gg_tensor *like, gg_tensor **zeros) {
    return gg_tensor_create(like->type, &like->shape, zeros);
}

// Each replica starts from the state, and the backend's buffers are filled anew.
static gg_status fill_replicas(gg_module *m) {
    m->reduced = true;
    for (int p = 0; p < m->replicas[0].count; p++) {
        const gg_parameter_state *state = m->trainable[p];
        gg_tensor *zeros;
        GG_TRY(zeros_like(state->value, &zeros));
        const gg_tensor *tensors[GG_BUFFERS] = {state->value, zeros, state->moments[0],
                                                state->moments[1]};
        for (int r = 0; r < m->rank_count; r++) {
            gg_held *held = &m->replicas[r].parameters[p];
            held->name = state->name;
            held->used = false;
            held->updates = state->updates;
            for (int k = 0; k < GG_BUFFERS; k++)
                gg_held_set(held, k, tensors[k], false);
        }
        gg_tensor_release(zeros);
    }
    return GG_OK;
}

static gg_status add_parameter(gg_module *m, const gg_initializer *it, bool is_statistic,
                               int *trainable) {
    const gg_loaded_case *loaded = m->config.loaded;
    bool trains = !is_statistic && gg_strings_have(&loaded->differentiated, it->name);
    if (!gg_is_real(it->tensor->type) ||
        !(trains || is_statistic || gg_strings_have(&loaded->parameters, it->name)))
        return GG_OK;
    gg_parameter_state *p = &m->state.parameters[m->state.parameter_count++];
    *p = (gg_parameter_state){.name = it->name, .trainable = trains, .is_statistic = is_statistic};
    GG_TRY(gg_tensor_convert(it->tensor, it->tensor->type == GG_FLOAT64 ? GG_FLOAT64 : GG_FLOAT32,
                             &p->value));
    for (int k = 0; trains && k < gg_optimizer_moments(&m->config.loaded->training.optimizer); k++)
        GG_TRY(zeros_like(p->value, &p->moments[k]));
    if (trains) {
        m->trainable[(*trainable)++] = p;
        gg_strings_add(&m->arena, &m->differentiated, it->name);
    }
    return GG_OK;
}

static void remark_on_modes(gg_module *m, const gg_moded_model *moded) {
    gg_result *result = m->config.result;
    if (!moded->switched && m->config.loaded->model_place[0])
        gg_result_remark(
            result, &result->notes,
            "the model has no Dropout or BatchNormalization, so train and eval mode are the "
            "same; an export in eval mode may have folded them away");
    if (moded->untracked)
        gg_result_remark(
            result, &result->warnings,
            gg_format(&m->arena,
                      "the running statistics of node '%s' are not kept from step to step: "
                      "they are not initializers of the model that only it reads",
                      moded->untracked));
}

static gg_status create_replicas(gg_module *m, int count) {
    int ranks = gg_is_reference(m->config.judge.device) ? 1 : (int)m->config.loaded->training.ranks;
    if (ranks > 1)
        GG_TRY(gg_ranks_start(&m->arena, m->config.judge.device, ranks, &m->ranks));
    m->replicas = GG_NEW(&m->arena, gg_replica, ranks);
    for (; m->rank_count < ranks; m->rank_count++)
        m->replicas[m->rank_count] = (gg_replica){
            .device = ranks > 1 ? &m->ranks.devices[m->rank_count] : m->config.judge.device,
            .parameters = GG_NEW(&m->arena, gg_held, count),
            .count = count};
    return fill_replicas(m);
}

static gg_status set_up(gg_module *m) {
    const gg_loaded_case *loaded = m->config.loaded;
    const gg_graph *graph = &loaded->model.graph;
    gg_moded_model moded;
    GG_TRY(gg_model_in_mode(&m->arena, &loaded->model, true, loaded->key, &moded));
    remark_on_modes(m, &moded);
    m->state.loss_scale = m->config.loaded->training.loss_scale;
    m->state.parameters = GG_NEW(&m->arena, gg_parameter_state, graph->initializer_count);
    m->trainable = GG_NEW(&m->arena, gg_parameter_state *, graph->initializer_count);
    int trainable = 0;
    for (const gg_initializer *it = graph->initializers;
         it < graph->initializers + graph->initializer_count; it++)
        GG_TRY(add_parameter(m, it, gg_strings_have(&moded.statistics, it->name), &trainable));
    GG_REQUIRE_IN(loaded->origin->place, loaded->loss.output, "training needs a `loss`");
    GG_REQUIRE_IN(loaded->origin->place, trainable || m->config.judge.options->no_grad,
                  "there is no parameter to train");
    return create_replicas(m, trainable);
}

gg_status gg_module_create(const gg_module_config *config, gg_module **module) {
    gg_module *m = calloc(1, sizeof *m);
    if (!m)
        return GG_FAIL(GG_SYSTEM, "out of memory");
    m->config = *config;
    m->step_arena = gg_arena_child(config->loaded->arena);
    gg_status status = set_up(m);
    if (status != GG_OK)
        gg_module_destroy(m);
    *module = status == GG_OK ? m : NULL;
    return status;
}

static void release_parameter(gg_parameter_state *p) {
    gg_tensors_release(&p->value, 1);
    gg_tensors_release(p->moments, 2);
}

// The error of the step that ended the run outlives this.
void gg_module_destroy(gg_module *m) {
    if (!m)
        return;
    gg_saved_error error = gg_error_save(&m->arena);
    if (m->rank_count == 1)
        gg_replica_set_mode(m->replicas, GG_BACKEND_NO_MODE);
    gg_ranks_stop(&m->ranks);
    gg_error_restore(error);
    for (int r = 0; r < m->rank_count; r++)
        for (int p = 0; p < m->replicas[r].count; p++)
            gg_tensors_release(m->replicas[r].parameters[p].tensors, GG_BUFFERS);
    for (int p = 0; p < m->state.parameter_count; p++)
        release_parameter(&m->state.parameters[p]);
    gg_arena_free(&m->arena);
    free(m);
}

bool gg_module_ran_slots(const gg_module *module) {
    return module->ran_slots;
}

const gg_training_state *gg_module_state(const gg_module *module) {
    return &module->state;
}

static const gg_parameter_state *find_parameter(const gg_training_state *state, const char *name) {
    for (int i = 0; i < state->parameter_count; i++)
        if (gg_equal(state->parameters[i].name, name))
            return &state->parameters[i];
    return NULL;
}

static gg_status check_tensor(const char *what, const char *name, const gg_tensor *own,
                              const gg_tensor *given) {
    GG_REQUIRE(!own == !given, "%s of '%s' %s, so the optimizer is another", what, name,
               own ? "is missing" : "is one too many");
    GG_REQUIRE(!own || (gg_is_real(given->type) && gg_shape_equal(&own->shape, &given->shape)),
               "%s of '%s' is %s%s, but the model's has shape %s", what, name,
               gg_dtype_name(given->type), GG_SHAPE_TEXT(&given->shape),
               GG_SHAPE_TEXT(&own->shape));
    return GG_OK;
}

static gg_status check_state(const gg_training_state *own, const gg_training_state *given) {
    for (int i = 0; i < given->parameter_count; i++)
        GG_REQUIRE(find_parameter(own, given->parameters[i].name),
                   "the model has no parameter '%s'", given->parameters[i].name);
    for (const gg_parameter_state *p = own->parameters; p < own->parameters + own->parameter_count;
         p++) {
        const gg_parameter_state *theirs = find_parameter(given, p->name);
        GG_REQUIRE(theirs && theirs->value, "the parameter '%s' is missing", p->name);
        GG_REQUIRE(theirs->trainable == p->trainable, "'%s' is %s there, but not in this case",
                   p->name, theirs->trainable ? "trainable" : "frozen");
        GG_REQUIRE(theirs->updates >= 0, "'%s' has a negative count of updates", p->name);
        GG_TRY(check_tensor("the value", p->name, p->value, theirs->value));
        for (int k = 0; k < 2; k++)
            GG_TRY(check_tensor("a moment", p->name, p->moments[k], theirs->moments[k]));
    }
    GG_REQUIRE(
        given->step >= 0 && given->batches >= 0 && given->loss_scale > 0,
        "the step and the data position must not be negative, and the loss scale must be positive");
    return GG_OK;
}

// Only the reference holds more bits than the type has.
static gg_status take_tensor(const gg_module *m, const gg_tensor *given, gg_tensor **own) {
    if (!given)
        return GG_OK;
    gg_tensor *taken;
    GG_TRY(gg_is_reference(m->config.judge.device)
               ? gg_tensor_view(given, (*own)->type, &given->shape, &taken)
               : gg_tensor_copy(given, &taken));
    taken->type = (*own)->type;
    if (!gg_is_reference(m->config.judge.device))
        gg_round_each(taken->type, taken->real, taken->real, taken->count);
    gg_tensor_release(*own);
    *own = taken;
    return GG_OK;
}

gg_status gg_module_restore(gg_module *m, const gg_training_state *state) {
    gg_training_state own = m->state;
    GG_TRY(check_state(&own, state));
    for (gg_parameter_state *p = own.parameters; p < own.parameters + own.parameter_count; p++) {
        const gg_parameter_state *given = find_parameter(state, p->name);
        p->updates = given->updates;
        GG_TRY(take_tensor(m, given->value, &p->value));
        for (int k = 0; k < 2; k++)
            GG_TRY(take_tensor(m, given->moments[k], &p->moments[k]));
    }
    m->state = *state;
    m->state.parameters = own.parameters;
    m->state.parameter_count = own.parameter_count;
    return fill_replicas(m);
}

gg_status gg_module_resume(gg_module *module, const char *path) {
    gg_arena arena = {0};
    gg_training_state state;
    gg_status status = gg_checkpoint_read(&arena, path, &state);
    if (status == GG_OK && (status = gg_module_restore(module, &state)) != GG_OK)
        gg_error_prefix("%s", path);
    gg_arena_free(&arena);
    return status;
}
