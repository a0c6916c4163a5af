// Matching rules.
#include "harness/case/rules.h"

static bool selects(const gg_strings *globs, const char *text) {
    return !globs->count || gg_any_glob_matches(globs, text);
}

bool gg_glob_names_backend(const char *glob, const char *name, const char *options) {
    if (gg_glob_matches(glob, name))
        return true;
    gg_arena arena = {0};
    gg_backend_identity backend = {.name = name, .options = options};
    bool names = gg_glob_matches(glob, gg_format(&arena, "%s:%s", name, options));
    for (gg_label_form form = GG_LABEL_SHORT; !names && form < GG_LABEL_WHOLE; form++)
        names = gg_glob_matches(glob, gg_backend_label(&arena, &backend, form));
    gg_arena_free(&arena);
    return names;
}

bool gg_rule_selects(gg_rule *rule, const gg_subject *subject) {
    bool reached = !rule->backends.count;
    for (int i = 0; i < rule->backends.count && !reached; i++)
        reached =
            gg_glob_names_backend(rule->backends.items[i], subject->backend, subject->options);
    reached &= selects(&rule->dtypes, gg_dtype_name(subject->dtype));
    if (reached)
        rule->reached = true;
    return reached && (!rule->cases.count || gg_case_matches(subject->origin, &rule->cases));
}

bool gg_rule_loosens(const gg_rule *rule) {
    return rule->declares && gg_arithmetic_is_loose(&rule->arithmetic);
}

// Where something loose is declared, or NULL.
static const char *loose_place(const gg_rules *rules) {
    for (int i = rules->count - 1; i >= 0; i--)
        if (gg_rule_loosens(rules->items[i]))
            return rules->items[i]->place;
    return rules->backend_is_loose ? "the backend's arithmetic" : NULL;
}

void gg_rules_apply(const gg_rules *rules, const char *tensor, bool named_only,
                    gg_tolerance *tolerance) {
    for (int i = 0; i < rules->count; i++) {
        gg_rule *rule = rules->items[i];
        if (!(rule->rtol.given || rule->atol.given) || !selects(&rule->tensors, tensor) ||
            (named_only && !rule->cases.count && rule->origin != GG_RULE_FLAG))
            continue;
        rule->used = true;
        bool has_numbers = (rule->rtol.given && !rule->rtol.automatic) ||
                           (rule->atol.given && !rule->atol.automatic);
        const char *loose =
            rule->origin == GG_RULE_SHIPPED && has_numbers ? loose_place(rules) : NULL;
        gg_tolerance_value automatic = {.given = true, .automatic = true};
        tolerance->place = loose ? loose : rule->place;
        if (rule->rtol.given)
            tolerance->rtol = loose ? automatic : rule->rtol;
        if (rule->atol.given)
            tolerance->atol = loose ? automatic : rule->atol;
    }
}

bool gg_rules_arithmetic(const gg_rules *rules, const gg_strings *operators,
                         gg_arithmetic *arithmetic) {
    bool any = false;
    for (int i = 0; i < rules->count; i++)
        for (int k = 0; rules->items[i]->declares && k < operators->count; k++)
            if (selects(&rules->items[i]->operators, operators->items[k])) {
                any = true;
                rules->items[i]->used = true;
                *arithmetic = rules->items[i]->arithmetic;
            }
    return any;
}

bool gg_rules_demand_pytorch(const gg_rules *rules, const char *op_type) {
    bool demands = false;
    for (int i = 0; i < rules->count; i++) {
        gg_rule *rule = rules->items[i];
        if (rule->kinks != GG_KINKS_UNSET && selects(&rule->operators, op_type)) {
            rule->used = true;
            demands = rule->kinks == GG_KINKS_PYTORCH;
        }
    }
    return demands;
}
