// Which faults can be planted under a set of cases, and where.
#include "harness/mutation/mutation.h"

#include "reports/fields.h"

#include <string.h>

static gg_strings split(gg_arena *arena, const char *text, const char *separator) {
    gg_strings pieces = {0};
    char *rest = text[0] ? gg_format(arena, "%s", text) : NULL;
    for (const char *piece; (piece = strsep(&rest, separator));)
        gg_strings_add(arena, &pieces, piece);
    return pieces;
}

static bool may_reach(const gg_mutant *mutant, const gg_surveyed *surveyed) {
    if (!gg_strings_have(&mutant->phases, "forward") &&
        !gg_strings_have(&mutant->phases, "backward") &&
        !gg_yaml_get(surveyed->job->origin->yaml, "train"))
        return false;
    const char *key;
    const json_t *node;
    json_object_foreach (surveyed->nodes, key, node)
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

// In a half type, 1.001 would be lost in one rounding.
static double factor_for(int64_t precision) {
    return precision <= gg_dtype_describe(GG_BFLOAT16)->precision  ? 1.1
           : precision <= gg_dtype_describe(GG_FLOAT16)->precision ? 1.01
                                                                   : 1.001;
}

static void add_nodes(gg_arena *arena, const gg_surveyed *jobs, int job_count,
                      gg_mutants *mutants) {
    const gg_job **shared = GG_NEW(arena, const gg_job *, job_count);
    for (int i = 0; i < job_count; i++)
        shared[i] = jobs[i].job;
    const char *key;
    const json_t *node;
    json_object_foreach (jobs[0].nodes, key, node) {
        int64_t precision = gg_field_integer(node, "precision");
        gg_mutant mutant = {"scaled", gg_field_text(node, "node"), .factor = factor_for(precision),
                            .jobs = shared, .job_count = job_count};
        gg_strings_add(arena, &mutant.operators, gg_field_text(node, "op"));
        gg_strings_add(arena, &mutant.phases, gg_field_text(node, "phase"));
        if (!json_object_get(node, "on_backend"))
            mutant.no_kernel = "the cpu backend has no kernel to plant it in";
        // What ONNX's Gradient operator unfolds into is named like a backward graph, and so cannot
        // be aimed at.
        if (precision && !strstr(mutant.node, "/backward/"))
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
    return gg_format(arena, "faulty:fault=%s,factor=%g,phase=%s,node=%s", mutant->fault,
                     mutant->factor, mutant->phases.items[0], glob);
}
