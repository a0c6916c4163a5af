// One round of a case on a backend, from drawing its inputs to its verdict.
#include "harness/judge/judge.h"

#include "core/base/file.h"
#include "harness/judge/drive/reuse.h"
#include "harness/judge/footprint.h"
#include "harness/judge/locate/locate.h"

// Shipped numbers were measured for a shipped case at its own sizes. They say nothing of a user's
// case that happens to have its name.
static bool is_as_shipped(const gg_run_options *options, const gg_loaded_case *loaded) {
    const gg_case *c = loaded->origin;
    return !options->dims.count && c->kind == GG_CASE_YAML && options->shipped_cases &&
           gg_path_inside(options->shipped_cases, gg_path_real(loaded->arena, c->path));
}

gg_judge gg_judge_for(const gg_loaded_case *loaded, gg_device *device,
                      const gg_run_options *options) {
    gg_judge judge = {.options = options, .device = device};
    const gg_rules *lists[] = {&options->shipped_rules,
                               options->no_case_rules ? &(gg_rules){0} : &loaded->rules,
                               &options->user_rules};
    gg_subject subject = {.origin = loaded->origin,
                          .backend = device->backend->name,
                          .options = device->backend->options,
                          .dtype = loaded->dtype};
    bool as_shipped = is_as_shipped(options, loaded);
    for (int k = 0; k < GG_COUNT(lists); k++)
        for (int i = 0; i < lists[k]->count; i++) {
            gg_rule *rule = lists[k]->items[i];
            if (gg_rule_selects(rule, &subject) &&
                (as_shipped || rule->origin != GG_RULE_SHIPPED || !rule->cases.count))
                GG_PUSH(loaded->arena, judge.rules.items, judge.rules.count, rule);
        }
    device->seconds_left = options->timeout;
    device->planted = options->planted;
    return judge;
}

static gg_status drive(gg_device_run *run, gg_device *device) {
    GG_TRY(gg_settle_arithmetic(run, device));
    return gg_is_reference(device)     ? gg_drive_reference(run)
           : gg_is_graph_level(device) ? gg_drive_graph_level(run, device)
                                       : gg_drive_op_level(run, device);
}

static const gg_operation *first_that_differs(const gg_operations *list, const uint32_t *a,
                                              const uint32_t *b) {
    for (int i = 0; i < list->count; i++) {
        const gg_operation *operation = list->items[i];
        const gg_operation *found = a[operation->id] != b[operation->id]
                                        ? operation
                                        : first_that_differs(&operation->body, a, b);
        if (found)
            return found;
    }
    return NULL;
}

static gg_status run_again(gg_device_run *first, gg_device *device) {
    const gg_traced_case *traced = first->traced;
    gg_device_run second;
    gg_device_run_start(&second, first->arena, traced, first->context.rules, first->node_checks);
    second.sample = first->sample;
    second.releases = first->releases;
    second.digests = GG_NEW(first->arena, uint32_t, traced->program->operation_count);
    gg_status status = drive(&second, device);
    first->culprit = second.culprit;
    GG_TRY(status);
    const gg_operation *differs =
        first_that_differs(&traced->program->top, first->digests, second.digests);
    if (differs)
        gg_blame(first, differs, "not deterministic",
                 "not deterministic: a second run on the same inputs gave other bits");
    for (int i = 0; i < traced->target_count && !first->culprit.operation; i++)
        if (!gg_same_bits(first->actual[i], second.actual[i]))
            return GG_FAIL(GG_MISBEHAVED, "not deterministic: %s has other bits in a second run",
                           traced->targets[i].name);
    return GG_OK;
}

// A backend may refuse data that is not valid, such as an index out of range, or crash on it. That
// is a mistake in the case, which only running the reference can tell.
static gg_status excuse_if_invalid(gg_device_run *run, gg_status status) {
    const char *error = gg_format(run->arena, "%s", gg_error_message());
    gg_device_run reference;
    gg_device_run_start(&reference, run->arena, run->traced, run->context.rules, false);
    if (gg_drive_reference(&reference) != GG_INVALID)
        return GG_FAIL(status, "%s", error);
    run->culprit = (gg_culprit){0};
    return GG_INVALID;
}

static gg_status run_on_device(gg_device_run *run, gg_device *device, bool twice) {
    if (twice)
        run->digests = GG_NEW(run->arena, uint32_t, run->traced->program->operation_count);
    gg_status status = drive(run, device);
    if (status != GG_OK)
        return gg_is_backends_fault(status) ? excuse_if_invalid(run, status) : status;
    return twice && run->complete && !run->culprit.operation ? run_again(run, device) : GG_OK;
}

// As far as can be told before the backend has run.
static gg_depth depth_of(const gg_judge *judge, const gg_traced_case *traced) {
    const gg_run_options *options = judge->options;
    if (gg_is_reference(judge->device) || options->no_node_checks || options->thorough ||
        traced->loaded->trains)
        return GG_WITH_NOISE;
    if (options->sample)
        return GG_SAMPLED;
    return judge->releases && !gg_is_graph_level(judge->device) && !traced->data.output_count &&
                   gg_is_large(traced)
               ? GG_WITHOUT_NOISE
               : GG_WITH_NOISE;
}

// A culprit is a verdict by itself, but which tensors it affects takes their noise.
static gg_status compare_end_to_end(const gg_judge *judge, gg_depth depth,
                                    gg_round_record *record) {
    gg_device_run *run = &record->run;
    if (depth != GG_WITHOUT_NOISE || !run->culprit.operation ||
        gg_fits_memory(&record->traced, judge->device->backend, GG_WITH_NOISE))
        return gg_reach_verdict(run, judge->options->thorough, &record->verdict);
    gg_note(run, "there is too little memory to find the tensors that the culprit affects");
    return GG_OK;
}

// A sample can only pass a case.
static gg_status judge_whole_instead(gg_arena *arena, const gg_judge *judge, int round,
                                     gg_round_record *record) {
    gg_device_run *run = &record->run;
    if (!gg_fits_memory(&record->traced, judge->device->backend, GG_WITH_NOISE)) {
        run->stopped = "the run as in production is far from what the checked nodes gave, and the "
                       "whole verdict on that takes more memory than there is";
        record->verdict = (gg_verdict){0};
        return GG_OK;
    }
    gg_run_options *options = gg_arena_copy(arena, judge->options, 1, sizeof *options);
    gg_judge *whole = gg_arena_copy(arena, judge, 1, sizeof *whole);
    options->sample = 0;
    whole->options = options;
    GG_TRY(gg_judge_round(arena, whole, record->traced.loaded, round, record));
    gg_note(run, "the run as in production is far from what the sampled nodes gave, so the case "
                 "was judged whole");
    return GG_OK;
}

gg_status gg_judge_round(gg_arena *arena, const gg_judge *judge, const gg_loaded_case *loaded,
                         int round, gg_round_record *record) {
    const gg_run_options *options = judge->options;
    gg_device *device = judge->device;
    gg_trace_options trace = {.round = round,
                              .claims = gg_is_reference(device) ? NULL : gg_device_claims,
                              .context = device};
    gg_device_run *run = &record->run;
    *record = (gg_round_record){0};
    GG_TRY(gg_trace_case(arena, loaded, &trace, &record->traced));
    gg_depth depth = depth_of(judge, &record->traced);
    GG_TRY(gg_reserve_memory(arena, &record->traced, device->backend, depth));
    gg_strings fed = {0};
    if (!gg_is_reference(device) && !options->no_node_checks)
        GG_TRY(gg_feed_draws(device, &trace, options->deterministic, &record->traced, &fed));
    if (round == 0)
        GG_TRY(gg_check_definitions(&record->traced));
    gg_device_run_start(run, arena, &record->traced, &judge->rules, !options->no_node_checks);
    run->explains = !options->unexplained;
    run->releases = judge->releases;
    run->sample = depth == GG_SAMPLED ? options->sample : 0;
    run->earlier_calls = run->node_checks && !options->no_reuse && round == 0 && !loaded->trains;
    for (int i = 0; i < fed.count; i++)
        gg_note(run, "node '%s' drew its numbers once, and both sides were given those",
                fed.items[i]);
    gg_status status = run_on_device(run, device, options->deterministic);
    if (status == GG_OK && run->complete)
        GG_TRY(compare_end_to_end(judge, depth, record));
    if (!run->passes)
        return status;
    if (run->sample_in_doubt && !run->passes->stray.value && !gg_round_fails(record))
        return judge_whole_instead(arena, judge, round, record);
    bool goes_on =
        status == GG_OK && run->complete && round == 0 && !run->sample && !gg_round_fails(record);
    if (goes_on && fed.count)
        status = gg_run_unfed(run->passes, loaded, &trace);
    else if (goes_on && !options->no_reuse)
        status = gg_reuse_session(run->passes, &record->verdict);
    return gg_locate(run->passes, status, &record->verdict, !options->unlocated);
}

bool gg_round_fails(const gg_round_record *record) {
    return record->run.culprit.operation || record->traced.mismatch ||
           gg_first_failure(&record->verdict, record->traced.target_count);
}
