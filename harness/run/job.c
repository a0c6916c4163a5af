// Loading a job's case, running its rounds or its training, and finishing its result.
#include "harness/run/job.h"

#include "core/base/file.h"
#include "core/base/machine.h"
#include "harness/device/ranks.h"
#include "harness/judge/drive/drive.h"
#include "harness/judge/locate/needs.h"
#include "harness/run/idle.h"
#include "harness/run/known_failures.h"
#include "harness/run/tally.h"
#include "harness/training/loop.h"

#include <inttypes.h>

typedef struct {
    const gg_run_options *options;
    const gg_job *job;
    gg_device *device;
    gg_arena *arena;
    gg_loaded_case loaded;
    gg_judge judge;
    gg_result *result;
    gg_tally tally;
    bool in_last_round;
} running_job;

static const char *own_folder(const running_job *j, const char *root) {
    const gg_backend_spec *backend = j->device->backend;
    const char *column = backend->options[0]
                             ? gg_format(j->arena, "%s-%08x", backend->name,
                                         gg_key_name((gg_key){0}, backend->options).words[0])
                             : backend->name;
    return gg_format(j->arena, "%s/%s/%s-%s-seed%" PRId64, root,
                     gg_escape_file_name(j->arena, j->job->origin->name),
                     gg_escape_file_name(j->arena, column), gg_dtype_name(j->loaded.dtype),
                     j->job->seed);
}

static const char *dump_folder(running_job *j) {
    if (!j->result->dump)
        j->result->dump = gg_text_copy(&j->result->arena, own_folder(j, j->options->dump));
    return j->result->dump;
}

static gg_status add_round(void *context, const gg_round_record *record, gg_status status) {
    running_job *j = context;
    gg_saved_error error = gg_error_save(record->traced.arena);
    gg_tally_round(&j->tally, record, status);
    if (j->options->watch && status == GG_OK)
        j->options->watch(j->options->watch_context, record);
    if (j->options->dump && (j->tally.failed || status != GG_OK || j->in_last_round))
        GG_TRY(gg_dump_round(dump_folder(j), record));
    gg_error_restore(error);
    return status;
}

static gg_status judge_round(running_job *j, gg_arena *arena, int round) {
    gg_round_record record = {0};
    gg_status status = gg_judge_round(arena, &j->judge, &j->loaded, round, &record);
    if (!record.run.traced)
        return status;
    j->in_last_round = round + 1 == j->loaded.rounds;
    status = add_round(j, &record, status);
    if (status == GG_OK && !j->options->unexplained && !j->options->is_search &&
        !gg_result_is_explained(j->result))
        j->result->only_with =
            gg_text_copy(&j->result->arena, gg_find_needs(arena, &j->judge, &record));
    if (j->tally.failed && j->loaded.rounds > 1)
        gg_result_remark(j->result, &j->result->notes,
                         gg_format(j->arena, "in round %d of %d", round + 1, j->loaded.rounds));
    return status;
}

static gg_status judge_plain_case(running_job *j) {
    gg_status status = GG_OK;
    gg_arena *arena = gg_arena_child(j->arena);
    j->judge.releases = !j->options->dump && !j->options->watch;
    for (int round = 0; round < j->loaded.rounds && status == GG_OK && !j->tally.failed; round++) {
        status = judge_round(j, arena, round);
        gg_arena_free(arena);
    }
    return status;
}

const char *gg_checkpoints_in(gg_arena *arena, const char *report) {
    return gg_path_join(arena, report, "checkpoints");
}

// In the folder of an earlier run, each job finds its own.
static const char *resume_point(const running_job *j) {
    const char *root = gg_checkpoints_in(j->arena, j->options->resume);
    return gg_is_folder(root) ? own_folder(j, root) : j->options->resume;
}

static gg_status judge_training_case(running_job *j) {
    if (j->loaded.training.ranks > 1 && !gg_is_reference(j->device) &&
        (j->tally.skipped = gg_ranks_missing(j->arena, j->device->backend)))
        return GG_OK;
    gg_training_run run = {.config = {.loaded = &j->loaded,
                                      .judge = j->judge,
                                      .watch = add_round,
                                      .context = j,
                                      .result = j->result},
                           .dump = j->options->dump ? dump_folder(j) : NULL,
                           .in_last_step = &j->in_last_round};
    run.checkpoints = j->options->checkpoints ? own_folder(j, j->options->checkpoints) : NULL;
    run.resume = j->options->resume ? resume_point(j) : NULL;
    gg_status status = gg_train(&run);
    j->tally.anything_compared |= run.compared;
    j->tally.backend_worked |= run.slots_ran;
    return status == GG_MISBEHAVED && j->tally.failed ? GG_OK : status;
}

static gg_load_options load_options_of(const gg_job *job, const gg_run_options *options) {
    return (gg_load_options){.dtype = job->dtype,
                             .seed = job->seed,
                             .dims = &options->dims,
                             .inputs = job->inputs,
                             .no_grad = options->no_grad};
}

gg_status gg_job_load(gg_arena *arena, const gg_job *job, const gg_run_options *options,
                      gg_loaded_case *loaded) {
    gg_load_options load = load_options_of(job, options);
    return gg_case_load(arena, job->origin, &load, loaded);
}

// A case that is valid in its own type, but not in this one, is not mistaken.
static bool runs_in_own_type(const running_job *j) {
    gg_arena arena = {0};
    gg_loaded_case loaded;
    gg_traced_case traced;
    gg_job own = *j->job;
    own.dtype = GG_NO_TYPE;
    bool runs = gg_job_load(&arena, &own, j->options, &loaded) == GG_OK &&
                gg_trace_case(&arena, &loaded, &(gg_trace_options){0}, &traced) == GG_OK;
    if (runs) {
        gg_device_run run;
        gg_device_run_start(&run, &arena, &traced, &j->judge.rules, false);
        runs = gg_drive_reference(&run) == GG_OK && gg_check_definitions(&traced) == GG_OK;
    }
    gg_arena_free(&arena);
    return runs;
}

static gg_status judge_rounds(running_job *j) {
    const gg_loaded_case *loaded = &j->loaded;
    gg_result *result = j->result;
    gg_load_options load = load_options_of(j->job, j->options);
    load.with_eval = true;
    GG_TRY(gg_case_load(j->arena, j->job->origin, &load, &j->loaded));
    j->judge = gg_judge_for(loaded, j->device, j->options);
    result->dtype = loaded->dtype;
    for (int i = 0; i < loaded->notes.count; i++)
        gg_result_remark(result, &result->notes, loaded->notes.items[i]);
    for (int i = 0; i < loaded->warnings.count; i++)
        gg_result_remark(result, &result->warnings, loaded->warnings.items[i]);
    for (int i = 0; i < j->judge.rules.count; i++)
        if (gg_rule_loosens(j->judge.rules.items[i]))
            gg_result_remark(result, &result->precision_rules, j->judge.rules.items[i]->place);

    GG_REQUIRE_IN(loaded->origin->place, loaded->trains || !j->options->resume,
                  "--resume is only for a case with `train`");
    gg_status status = loaded->trains ? judge_training_case(j) : judge_plain_case(j);
    if (status != GG_INVALID)
        return status;

    gg_saved_error error = gg_error_save(j->arena);
    if (!loaded->trains && loaded->retyped && runs_in_own_type(j))
        return GG_FAIL(GG_UNSUPPORTED, "the case has no form in %s: %s",
                       gg_dtype_name(loaded->dtype), error.message);
    gg_error_restore(error);
    if (!gg_error_has_mark(GG_ERROR_HAS_PLACE))
        gg_error_in(loaded->origin->place);
    return GG_INVALID;
}

const char *gg_job_command(gg_arena *arena, const gg_job *job, const gg_backend_spec *backend,
                           const gg_run_options *options, const char *command) {
    const gg_case *c = job->origin;
    if (c->memory.data || job->inputs.count || backend->table)
        return NULL;
    const char *path = c->path[0] == '-' ? gg_format(arena, "./%s", c->path) : c->path;
    return gg_format(
        arena, "%s %s %s%s%s -b %s%s%s --seed %" PRId64 "%s%s",
        gg_shell_quote(arena, options->program), command, gg_shell_quote(arena, path),
        c->text ? " -k " : "", c->text ? gg_shell_quote(arena, gg_glob_of(arena, c->name)) : "",
        gg_shell_quote(arena, backend->text), job->dtype ? " --dtype " : "",
        job->dtype ? gg_dtype_name(job->dtype) : "", job->seed, options->repeated.count ? " " : "",
        gg_strings_join(arena, &options->repeated, " "));
}

static void start_result(const gg_job *job, const gg_backend_spec *backend, gg_result *result) {
    gg_arena *arena = &result->arena;
    result->dtype = job->dtype ? job->dtype : GG_FLOAT32;
    result->seed = job->seed;
    result->name = gg_text_copy(arena, job->origin->name);
    result->place = gg_text_copy(arena, job->origin->place);
    result->backend = gg_backend_identify(arena, backend);
}

static void add_commands(const running_job *j) {
    gg_result *result = j->result;
    const gg_backend_spec *backend = j->device->backend;
    result->repro = gg_job_command(&result->arena, j->job, backend, j->options, "run");
    if (result->repro && result->culprit && !result->training)
        result->shrink = gg_format(&result->arena, "%s --out repro",
                                   gg_job_command(j->arena, j->job, backend, j->options, "shrink"));
}

gg_status gg_run_job(const gg_job *job, gg_device *device, const gg_run_options *options,
                     gg_result *result) {
    double start = gg_seconds_now(), busy = device->seconds_busy;
    // So that freeing the result frees all, even if the job is left for want of memory.
    *result = (gg_result){0};
    running_job j = {.options = options,
                     .job = job,
                     .device = device,
                     .arena = gg_arena_child(&result->arena),
                     .result = result};
    j.tally = (gg_tally){.arena = j.arena,
                         .options = options,
                         .result = result,
                         .is_reference = gg_is_reference(device)};
    start_result(job, device->backend, result);
    j.tally.skipped = device->backend->status == GG_OK ? NULL : device->backend->problem;
    gg_status status = j.tally.skipped ? GG_OK : judge_rounds(&j);
    gg_tally_finish(&j.tally, status);
    gg_warn_of_idle_case_rules(&j.loaded.rules, device->backend, options, result);
    // A faulty backend may have damaged its own memory, which the next case must not pay for.
    if (result->culprit && !result->culprit->worst.known && !device->backend->recovers)
        gg_device_stop(device);
    add_commands(&j);
    gg_known_failures_apply(&options->known_failures, job->origin, result);
    result->backend_seconds = device->seconds_busy - busy;
    result->seconds = gg_seconds_now() - start;
    gg_arena_free(j.arena);
    return status;
}
