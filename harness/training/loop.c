// The steps of a run, and what the result says of each.
#include "harness/training/loop.h"

#include "harness/judge/result.h"
#include "harness/training/checkpoint.h"
#include "harness/training/free_run.h"
#include "reports/reports.h"

#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

typedef struct {
    gg_training_run *run;
    const gg_training_spec *spec;
    gg_arena *arena;
    gg_module *module;
    const gg_training_state *state;
    gg_free_run free_run;
    gg_dataset data, eval_data;
    int64_t steps, first_step;
    int64_t step; // the one that is under way, from 1
    double *losses;
    int64_t loss_count;
    json_t *json;
} loop;

// JSON has no NaN.
static void append_number(json_t *json, const char *key, double number) {
    if (!json_object_get(json, key))
        json_object_set_new(json, key, json_array());
    json_array_append_new(json_object_get(json, key),
                          isnan(number) ? json_null() : gg_json_number(number));
}

// With `epochs`, no step reaches into the next epoch.
static int64_t batches_in_step(const loop *l) {
    int64_t per_epoch = gg_dataset_batches(&l->data);
    return l->spec->epochs ? MIN(l->spec->accumulate, per_epoch - l->state->batches % per_epoch)
                           : l->spec->accumulate;
}

static gg_status train_on_batch(loop *l, double weight, gg_step_report *total) {
    gg_arena arena = {0};
    gg_batch batch;
    gg_step_report report = {0};
    gg_status status = gg_dataset_batch(&arena, &l->data, l->state->batches, &batch);
    if (status == GG_OK)
        status = gg_module_train_step(l->module, &batch, weight, &report);
    if (status == GG_OK)
        gg_free_run_train(&l->free_run, &batch, weight);
    gg_arena_free(&arena);
    total->loss += weight * report.loss;
    total->reference_loss += weight * report.reference_loss;
    total->used = fmax(total->used, report.used);
    return status;
}

static gg_status take_step(loop *l) {
    gg_step_report total = {0}, update;
    double rate = gg_scheduled_rate(l->spec, l->state->step, l->steps),
           loss_scale = l->state->loss_scale;
    int64_t count = batches_in_step(l);
    for (int64_t i = 0; i < count; i++) {
        *l->run->in_last_step = l->step == l->steps && i + 1 == count;
        GG_TRY(train_on_batch(l, 1.0 / (double)count, &total));
    }
    gg_status status = gg_module_optimizer_step(l->module, rate, &update);
    GG_PUSH(l->arena, l->losses, l->loss_count, total.loss);
    append_number(l->json, "loss", total.loss);
    append_number(l->json, "reference_loss", total.reference_loss);
    append_number(l->json, "used", fmax(total.used, update.used));
    if (l->spec->compute_type)
        append_number(l->json, "loss_scale", loss_scale);
    if (update.skipped)
        json_array_append_new(json_object_get(l->json, "skipped"), json_integer(l->step));
    GG_TRY(status);
    if (l->free_run.module)
        append_number(l->json, "drift", total.loss - gg_free_run_end_step(&l->free_run, rate));
    return gg_module_reset(l->module, !l->spec->eager_reset);
}

static gg_status evaluate(loop *l) {
    int64_t per_epoch = gg_dataset_batches(&l->data);
    bool epoch_ended = l->spec->epochs && l->state->batches % per_epoch == 0;
    if (!l->spec->eval || !(epoch_ended || l->step == l->steps))
        return GG_OK;
    json_t *item = json_pack("{sI}", "step", (json_int_t)l->step);
    if (epoch_ended)
        json_object_set_new(item, "epoch", json_integer(l->state->batches / per_epoch));
    json_array_append_new(json_object_get(l->json, "eval"), item);
    *l->run->in_last_step = l->step == l->steps;
    return gg_evaluate_module(l->module, &l->run->config, &l->eval_data, item);
}

static gg_status save(loop *l) {
    int64_t every = l->spec->checkpoint_every;
    const char *path;
    if (!every || !l->run->checkpoints || (l->step % every && l->step < l->steps))
        return GG_OK;
    GG_TRY(gg_checkpoint_add(l->arena, l->run->checkpoints, l->state, &path));
    gg_result_set_text(l->json, "checkpoint", path);
    return GG_OK;
}

static gg_status resume(loop *l) {
    GG_TRY(gg_module_resume(l->module, l->run->resume));
    GG_REQUIRE(l->state->step < l->steps,
               "%s: it is at step %" PRId64 " of %" PRId64 ", so nothing is left to run",
               l->run->resume, l->state->step, l->steps);
    return GG_OK;
}

static gg_status take_steps(loop *l) {
    if (l->run->resume)
        GG_TRY(resume(l));
    l->first_step = l->state->step;
    json_object_set_new(l->json, "first_step", json_integer(l->first_step));
    if (l->run->config.worker->spec->path)
        gg_free_run_start(&l->free_run, &l->run->config, l->state);
    while (l->state->step < l->steps) {
        l->step = l->state->step + 1;
        GG_TRY(take_step(l));
        GG_TRY(evaluate(l));
        GG_TRY(save(l));
    }
    return GG_OK;
}

static gg_status dump(const loop *l, const gg_tensor *losses) {
    bool exact = !l->run->config.worker->spec->path;
    for (int i = 0; i < l->state->parameter_count; i++) {
        const gg_parameter_state *p = &l->state->parameters[i];
        GG_TRY(gg_dump_tensor(l->arena, l->run->dump, gg_format(l->arena, "param/%s", p->name),
                              p->value, exact));
    }
    return gg_dump_tensor(l->arena, l->run->dump, "loss", losses, exact);
}

static void name_failed_step(const loop *l) {
    json_t *result = l->run->config.result, *culprit = json_object_get(result, "culprit");
    if (culprit)
        json_object_set_new(culprit, "step", json_integer(l->step));
    else
        gg_result_remark(result, "notes",
                         gg_format(l->arena, "in step %" PRId64 " of %" PRId64, l->step, l->steps));
}

static gg_status run_module(loop *l) {
    const gg_module_config *config = &l->run->config;
    gg_status status = take_steps(l);
    if (status == GG_MISBEHAVED || status == GG_CRASHED || status == GG_TIMED_OUT)
        name_failed_step(l);
    gg_tensor losses = {config->problem->dtype == GG_FLOAT64 ? GG_FLOAT64 : GG_FLOAT32,
                        GG_SHAPE(l->loss_count), l->loss_count, .real = l->losses};
    if (l->run->dump)
        GG_TRY(dump(l, &losses));
    GG_TRY(status);
    if (json_array_size(json_object_get(l->json, "skipped")) == (size_t)l->steps)
        gg_result_remark(config->result, "warnings",
                         "every step overflowed and was skipped, so no update was judged");
    return config->worker->spec->path
               ? GG_OK
               : gg_compare_with_recording(l->run, l->state, &losses, l->first_step);
}

gg_status gg_train(gg_training_run *run) {
    const gg_problem *problem = run->config.problem;
    const gg_training_spec *spec = run->config.spec;
    loop l = {run, spec, problem->arena};
    GG_YAML_REQUIRE(spec->yaml, problem->rounds == 1,
                    "a training case has `steps` in place of `repeat`");
    GG_TRY(gg_dataset_for_training(problem, spec, &l.data));
    if (spec->eval)
        GG_TRY(gg_dataset_for_eval(problem, spec, &l.eval_data));
    l.steps = spec->epochs ? spec->epochs * howmany(gg_dataset_batches(&l.data), spec->accumulate)
                           : spec->steps;
    GG_TRY(gg_module_create(&run->config, &l.module));
    l.state = gg_module_state(l.module);
    l.json = json_pack("{sI s[] s[] s[] s[] s[]}", "steps", (json_int_t)l.steps, "loss",
                       "reference_loss", "used", "skipped", "eval");
    json_object_set_new(run->config.result, "training", l.json);
    gg_status status = run_module(&l);
    run->slots_ran = gg_module_ran_slots(l.module);
    gg_free_run_stop(&l.free_run);
    gg_module_destroy(l.module);
    return status;
}
