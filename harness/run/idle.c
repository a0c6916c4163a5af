// What matches nothing, where that is news.
#include "harness/run/idle.h"

#include "harness/device/home.h"

#include <string.h>

// A run of one file leaves out the cases of most entries.
enum { MOST_NAMED = 4 };

static void warn(gg_plan *plan, const char *format, ...) GG_PRINTF(2, 3);

static void warn(gg_plan *plan, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gg_strings_add(plan->arena, &plan->warnings, gg_format_list(plan->arena, format, arguments));
    va_end(arguments);
}

// A file that cannot be read may hold the very case.
static bool any_case(const gg_cases *cases, bool (*fits)(const gg_case *, const gg_strings *),
                     const char *glob) {
    for (const gg_case *c = cases->items; c < cases->items + cases->count; c++)
        if ((c->error && !c->text) || fits(c, &(gg_strings){&glob, 1}))
            return true;
    return false;
}

void gg_warn_of_idle_filters(gg_plan *plan) {
    const gg_strings *globs = &plan->selection->globs, *operators = &plan->selection->operators;
    for (int i = 0; i < globs->count; i++)
        if (!any_case(&plan->cases, gg_case_matches, globs->items[i]))
            warn(plan, "-k %s matches no case%s", gg_shell_quote(plan->arena, globs->items[i]),
                 operators->count ? " that --op keeps" : "");
    for (int i = 0; operators->count > 1 && i < operators->count; i++)
        if (!any_case(&plan->cases, gg_case_holds, operators->items[i]))
            warn(plan, "--op %s matches no case%s",
                 gg_shell_quote(plan->arena, operators->items[i]),
                 globs->count ? " that -k keeps" : "");
}

static bool has_name(gg_arena *arena, const char *glob, const char *name) {
    return gg_glob_matches(gg_format(arena, "%.*s", (int)strcspn(glob, ":"), glob), name);
}

static bool names_a_backend(gg_arena *arena, const gg_rule *rule, const gg_backend_spec *backends,
                            int count) {
    gg_strings known = gg_backend_names(arena);
    gg_strings_add(arena, &known, "reference");
    for (int i = 0; i < count; i++)
        gg_strings_add(arena, &known, backends[i].name);
    for (int i = 0; i < rule->backends.count; i++)
        for (int k = 0; k < known.count; k++)
            if (has_name(arena, rule->backends.items[i], known.items[k]))
                return true;
    return !rule->backends.count;
}

// A backend of the run whose name it has, with or without its options; or NULL.
static const gg_backend_spec *backend_of(gg_plan *plan, const gg_rule *entry, bool by_name) {
    for (const gg_backend_spec *b = plan->backends; b < plan->backends + plan->backend_count; b++)
        for (int i = 0; i < entry->backends.count; i++)
            if (by_name ? has_name(plan->arena, entry->backends.items[i], b->name)
                        : gg_glob_names_backend(entry->backends.items[i], b->name, b->options))
                return b;
    return NULL;
}

static bool has_a_type(const gg_cases *cases, const gg_rule *entry) {
    for (const gg_case *c = cases->items; c < cases->items + cases->count; c++) {
        if (entry->cases.count && !gg_case_matches(c, &entry->cases))
            continue;
        for (int t = 0; t < c->dtype_count; t++)
            if (gg_any_glob_matches(&entry->dtypes, gg_dtype_name(c->dtypes[t])))
                return true;
        if (!c->dtype_count)
            return true;
    }
    return false;
}

// One for another backend is not idle, unless no such backend exists.
static void warn_of_entry(gg_plan *plan, const gg_cases *cases, const gg_rule *entry) {
    const char *start =
        gg_format(plan->arena, "%s: this known failure matches nothing", entry->place);
    if (entry->backends.count && !backend_of(plan, entry, false)) {
        const gg_backend_spec *namesake = backend_of(plan, entry, true);
        if (namesake)
            warn(plan, "%s: the backend here is %s", start,
                 gg_plan_selector(plan->arena, plan, namesake));
        else if (!names_a_backend(plan->arena, entry, plan->backends, plan->backend_count))
            warn(plan, "%s: there is no backend %s here", start, entry->backends.items[0]);
        return;
    }
    int before = plan->warnings.count;
    for (int i = 0; i < entry->cases.count; i++)
        if (!any_case(cases, gg_case_matches, entry->cases.items[i]))
            warn(plan, "%s: there is no case %s here", start, entry->cases.items[i]);
    if (plan->warnings.count == before && entry->dtypes.count && !plan->selection->dtypes.count &&
        !has_a_type(cases, entry))
        warn(plan, "%s: its case does not run in %s", start, entry->dtypes.items[0]);
}

void gg_warn_of_idle_known_failures(gg_plan *plan) {
    gg_cases cases = plan->found;
    const char *shipped[] = {gg_shipped(plan->arena, "cases"),
                             gg_shipped(plan->arena, "cases-large")};
    if (plan->options->known_failures.count && !plan->selection->paths.count)
        gg_cases_find(plan->arena, &(gg_strings){shipped, GG_COUNT(shipped)}, &plan->options->dims,
                      &cases);
    int before = plan->warnings.count;
    for (int i = 0; i < plan->options->known_failures.count; i++)
        warn_of_entry(plan, &cases, plan->options->known_failures.items[i]);
    int more = plan->warnings.count - before - MOST_NAMED;
    if (more < 2 || !plan->selection->paths.count)
        return;
    plan->warnings.count -= more;
    warn(plan, "%d more known failures match nothing in these paths", more);
}

static bool is_selective(const gg_rule *rule) {
    return rule->cases.count || rule->tensors.count || rule->operators.count;
}

// A rule for a backend or a type that did not run is not idle, unless no such backend exists.
static void warn_of_rules(gg_plan *plan, const gg_rules *rules) {
    for (int i = 0; i < rules->count; i++) {
        const gg_rule *rule = rules->items[i];
        if (!rule->used && (rule->reached ? is_selective(rule)
                                          : !names_a_backend(plan->arena, rule, plan->backends,
                                                             plan->backend_count)))
            warn(plan, "%s: this rule matches nothing", rule->place);
    }
}

static bool has_backward(const gg_result *const *results, int count, const char *glob) {
    for (int i = 0; i < count; i++)
        for (int k = 0; k < results[i]->operator_count; k++) {
            const gg_result_operator *op = &results[i]->operators[k];
            const char *dot = strrchr(op->name, '.');
            if ((op->own_backward || op->graph_backward) &&
                (gg_glob_matches(glob, op->name) || (dot && gg_glob_matches(glob, dot + 1))))
                return true;
        }
    return false;
}

void gg_warn_of_idle_rules(gg_plan *plan, const gg_result *const *results, int count) {
    const gg_selection *selection = plan->selection;
    const gg_run_options *options = plan->options;
    if (selection->globs.count || selection->operators.count || options->no_grad)
        return;
    if (!selection->paths.count && !options->dims.count)
        warn_of_rules(plan, &options->shipped_rules);
    warn_of_rules(plan, &options->user_rules);
    for (int i = 0; i < options->require_backward.count; i++)
        if (!has_backward(results, count, options->require_backward.items[i]))
            warn(plan, "--require-backward %s matches no gradient that a backend computed",
                 gg_shell_quote(plan->arena, options->require_backward.items[i]));
}

static bool may_be_for_gradients(const gg_rule *rule) {
    for (int i = 0; i < rule->tensors.count; i++)
        if (!gg_starts_with(rule->tensors.items[i], "output/"))
            return true;
    return rule->kinks;
}

// A job that did not pass may have ended before the rule's turn. Only a kink asks for `kinks`.
void gg_warn_of_idle_case_rules(const gg_rules *rules, const gg_backend_spec *backend,
                                const gg_run_options *options, gg_result *result) {
    gg_arena arena = {0};
    for (int i = 0; i < rules->count && !options->no_case_rules; i++) {
        const gg_rule *rule = rules->items[i];
        bool had_its_turn = result->outcome == GG_OUTCOME_PASS && !rule->kinks &&
                            !(options->no_grad && may_be_for_gradients(rule));
        if (!rule->used && (rule->reached ? had_its_turn && is_selective(rule) && !rule->cases.count
                                          : !names_a_backend(&arena, rule, backend, 1)))
            gg_result_remark(result, &result->warnings,
                             gg_format(&arena, "%s: this rule matches nothing", rule->place));
    }
    gg_arena_free(&arena);
}
