// Which faults can be planted under a set of cases, and where.
#include "harness/mutation/mutation.h"

#include "core/map.h"
#include "reports/fields.h"
#include "reports/reports.h"

#include <string.h>

gg_status gg_job_load(gg_arena *arena, const gg_settings *settings, const gg_job *job,
                      const gg_backend_spec *backend, gg_problem *problem, gg_rules *rules) {
    gg_load_options options = {job->dtype, job->seed, &settings->dims, settings->no_grad};
    GG_TRY(gg_problem_load(arena, job->origin, &options, problem));
    return gg_select_rules(settings, problem, backend, rules);
}

static bool trains(const gg_job *job) {
    return gg_yaml_get(job->origin->yaml, "train");
}

static void survey_operation(const gg_observation *o, const gg_operation *operation, gg_map *seen,
                             json_t *nodes) {
    gg_manner manner = o->manners[operation->id];
    for (int i = 0; manner == GG_RAN_IN_PARTS && i < operation->body.count; i++)
        survey_operation(o, operation->body.items[i], seen, nodes);
    if (manner != GG_RAN_WHOLE &&
        (manner != GG_RAN_ON_REFERENCE || gg_operation_is_bookkeeping(operation)))
        return;
    const gg_node *node = gg_operation_origin(operation)->call.node;
    const char *phase = gg_operation_is_backward(operation) ? "backward" : "forward";
    const char *key = gg_format(o->arena, "%s %s", phase, node->name);
    json_t *entry = (json_t *)gg_map_get(seen, key);
    if (!entry) {
        entry = json_pack("{so so ss}", "node", gg_json_text(node->name), "op",
                          gg_json_text(gg_node_operator(o->arena, node)), "phase", phase);
        gg_map_put(o->arena, seen, key, entry);
        json_array_append_new(nodes, entry);
    }
    if (manner == GG_RAN_WHOLE)
        json_object_set_new(entry, "on_backend", json_true());
    for (int i = 0; i < operation->output_count; i++)
        if (operation->outputs[i] && gg_is_real(operation->outputs[i]->type))
            json_object_set_new(entry, "floating", json_true());
}

json_t *gg_mutation_survey(const gg_settings *settings, const gg_job *job, gg_worker *worker) {
    gg_arena arena = {0}, round_arena = {0};
    gg_problem problem;
    gg_rules rules;
    gg_round_record record;
    gg_map seen = {0};
    json_t *nodes = json_array();
    worker->seconds_left = settings->timeout;
    bool ran =
        !trains(job) &&
        gg_job_load(&arena, settings, job, worker->spec, &problem, &rules) == GG_OK &&
        gg_judge_round(&round_arena, settings, &problem, &rules, worker, 0, &record) == GG_OK;
    for (int i = 0; ran && i < record.trial.program->top.count; i++)
        survey_operation(&record.observation, record.trial.program->top.items[i], &seen, nodes);
    gg_arena_free(&round_arena);
    gg_arena_free(&arena);
    return nodes;
}

static gg_strings split(gg_arena *arena, const char *text, const char *separator) {
    gg_strings pieces = {0};
    char *rest = text[0] ? gg_format(arena, "%s", text) : NULL;
    for (const char *piece; (piece = strsep(&rest, separator));)
        gg_strings_add(arena, &pieces, piece);
    return pieces;
}

static bool may_reach(const gg_mutant *mutant, const gg_surveyed *surveyed) {
    if (!gg_strings_have(&mutant->phases, "forward") &&
        !gg_strings_have(&mutant->phases, "backward"))
        return trains(surveyed->job);
    size_t i;
    const json_t *node;
    json_array_foreach (surveyed->nodes, i, node)
        if (!mutant->operators.count ||
            gg_strings_have(&mutant->operators, gg_field_text(node, "op")))
            return true;
    return false;
}

// These say nothing of a user's cases: any case shows them, or they need an option or one model.
static bool is_scored(const char *fault) {
    const char *others[] = {"scaled", "crash", "hang", "nondeterministic", "one_matmul_tf32"};
    return !gg_strings_have(&(gg_strings){others, GG_COUNT(others)}, fault);
}

static void add_fault(gg_arena *arena, const char *line, const gg_surveyed *jobs, int job_count,
                      gg_mutants *mutants) {
    enum { NAME, DESCRIPTION, PHASES, OPERATORS, NEEDS, COLUMNS };
    gg_strings columns = split(arena, line, "\t");
    if (columns.count < COLUMNS || !is_scored(columns.items[NAME]))
        return;
    gg_mutant mutant = {columns.items[NAME],
                        .operators = split(arena, columns.items[OPERATORS], " "),
                        .phases = split(arena, columns.items[PHASES], " "),
                        .needs = columns.items[NEEDS][0] ? columns.items[NEEDS] : NULL};
    for (int i = 0; i < job_count; i++)
        if (may_reach(&mutant, &jobs[i]))
            GG_PUSH(arena, mutant.jobs, mutant.job_count, jobs[i].job);
    if (mutant.job_count)
        GG_PUSH(arena, mutants->items, mutants->count, mutant);
}

static void add_nodes(gg_arena *arena, const gg_surveyed *jobs, int job_count,
                      gg_mutants *mutants) {
    const gg_job **shared = GG_NEW(arena, const gg_job *, job_count);
    for (int i = 0; i < job_count; i++)
        shared[i] = jobs[i].job;
    size_t i;
    const json_t *node;
    json_array_foreach (jobs[0].nodes, i, node) {
        gg_mutant mutant = {"scaled", gg_field_text(node, "node"), .jobs = shared,
                            .job_count = job_count};
        gg_strings_add(arena, &mutant.operators, gg_field_text(node, "op"));
        gg_strings_add(arena, &mutant.phases, gg_field_text(node, "phase"));
        if (!json_object_get(node, "on_backend"))
            mutant.no_kernel = "the cpu backend has no kernel to plant it in";
        if (json_object_get(node, "floating"))
            GG_PUSH(arena, mutants->items, mutants->count, mutant);
    }
}

gg_mutants gg_mutants_list(gg_arena *arena, const gg_strings *catalogue, const gg_surveyed *jobs,
                           int job_count) {
    gg_mutants mutants = {0};
    for (int i = 0; i < catalogue->count; i++)
        add_fault(arena, catalogue->items[i], jobs, job_count, &mutants);
    for (int first = 0, end = 0; first < job_count; first = end) {
        while (end < job_count && jobs[end].job->origin == jobs[first].job->origin)
            end++;
        add_nodes(arena, jobs + first, end - first, &mutants);
    }
    return mutants;
}

// In the glob, ? stands for a comma, which would end the option, and for a star.
const char *gg_mutant_backend(gg_arena *arena, const gg_mutant *mutant) {
    if (!mutant->node)
        return gg_format(arena, "faulty:fault=%s", mutant->fault);
    char *glob = gg_format(arena, "%s", mutant->node);
    for (char *special = glob; (special = strpbrk(special, ",*"));)
        *special = '?';
    return gg_format(arena, "faulty:fault=%s,phase=%s,node=%s", mutant->fault,
                     mutant->phases.items[0], glob);
}
