// Reading and matching rules.
#include "harness/judge/rules.h"

#include "core/file.h"

#include <math.h>
#include <string.h>

gg_status gg_setting_parse(const char *text, const char *what, gg_setting *setting) {
    *setting = (gg_setting){.given = true, .automatic = strcasecmp(text, "auto") == 0};
    GG_REQUIRE(setting->automatic || gg_parse_real(text, &setting->value),
               "%s must be a number or auto, not '%s'%s", what, text,
               strchr(text, ',') ? "; write a decimal point, not a comma" : "");
    GG_REQUIRE(setting->value >= 0 && isfinite(setting->value),
               "%s is %s, but must be finite and not negative", what, text);
    return GG_OK;
}

static gg_status read_setting(const gg_yaml *rule, const char *key, gg_setting *setting) {
    const gg_yaml *node = gg_yaml_get(rule, key);
    const char *text = NULL;
    GG_TRY(gg_yaml_text(node, key, &text));
    if (text)
        GG_YAML_TRY(node, gg_setting_parse(text, key, setting));
    return GG_OK;
}

static gg_status read_globs(gg_arena *arena, const gg_yaml *rule, const char *key,
                            gg_strings *globs) {
    const gg_yaml *node = gg_yaml_get(rule, key);
    GG_TRY(gg_yaml_texts(arena, node, key, globs));
    if (node)
        GG_YAML_REQUIRE(node, globs->count, "`%s` is empty", key);
    return GG_OK;
}

static gg_status read_selectors(gg_arena *arena, const gg_yaml *yaml, gg_rule *rule) {
    rule->place = gg_yaml_place(arena, yaml);
    GG_TRY(read_globs(arena, yaml, "case", &rule->cases));
    GG_TRY(read_globs(arena, yaml, "backend", &rule->backends));
    GG_TRY(read_globs(arena, yaml, "dtype", &rule->dtypes));
    for (int i = 0; i < rule->dtypes.count; i++) {
        gg_dtype type;
        if (strpbrk(rule->dtypes.items[i], "*?"))
            continue;
        GG_TRY(gg_yaml_dtype(gg_yaml_item(gg_yaml_get(yaml, "dtype"), i), &type));
        rule->dtypes.items[i] = gg_dtype_name(type);
    }
    return gg_yaml_text(gg_yaml_get(yaml, "reason"), "reason", &rule->reason);
}

static gg_status read_precision(const gg_yaml *node, int *precision) {
    const char *text = NULL;
    GG_TRY(gg_yaml_text(node, "precision", &text));
    if (!text)
        return GG_OK;
    int64_t bits =
        strcasecmp(text, "tf32") == 0 ? 11 : gg_dtype_describe(gg_dtype_parse(text))->precision;
    GG_YAML_REQUIRE(node, bits || (gg_parse_integer(text, &bits) && bits >= 2 && bits <= 53),
                    "precision is tf32, a floating type, or the bits of a significand, not '%s'",
                    text);
    *precision = (int)bits;
    return GG_OK;
}

static gg_status read_rule(gg_arena *arena, const gg_yaml *yaml, gg_rule *rule) {
    GG_TRY(gg_yaml_check_keys(yaml, "a rule",
                              "case backend dtype tensor op rtol atol precision kinks reason"));
    GG_TRY(read_selectors(arena, yaml, rule));
    GG_TRY(read_globs(arena, yaml, "tensor", &rule->tensors));
    GG_TRY(read_globs(arena, yaml, "op", &rule->operators));
    GG_TRY(read_setting(yaml, "rtol", &rule->rtol));
    GG_TRY(read_setting(yaml, "atol", &rule->atol));
    GG_TRY(read_precision(gg_yaml_get(yaml, "precision"), &rule->precision));
    const char *kinks = NULL;
    GG_TRY(gg_yaml_text(gg_yaml_get(yaml, "kinks"), "kinks", &kinks));
    if (kinks)
        rule->kinks = strcasecmp(kinks, "pytorch") == 0 ? GG_KINKS_PYTORCH
                      : strcasecmp(kinks, "any") == 0   ? GG_KINKS_ANY
                                                        : GG_KINKS_UNSET;
    bool for_tensors = rule->rtol.given || rule->atol.given, for_nodes = rule->precision || kinks;
    GG_YAML_REQUIRE(yaml, !kinks || rule->kinks, "kinks is pytorch or any, not '%s'", kinks);
    GG_YAML_REQUIRE(yaml, for_tensors || for_nodes, "a rule needs rtol, atol, precision or kinks");
    GG_YAML_REQUIRE(yaml, !rule->precision || rule->operators.count, "`precision` needs an `op`");
    GG_YAML_REQUIRE(yaml, !rule->precision || (rule->reason && rule->reason[0]),
                    "a rule that widens a bound must give a `reason`");
    GG_YAML_REQUIRE(
        yaml, !(for_tensors && rule->operators.count) && !(for_nodes && rule->tensors.count),
        "rtol and atol select by `tensor`, and precision and kinks by `op`; write two rules");
    return GG_OK;
}

static gg_rule *new_rule(gg_arena *arena, gg_rule_origin origin, gg_rules *rules) {
    gg_rule *rule = GG_NEW(arena, gg_rule, 1);
    rule->origin = origin;
    GG_PUSH(arena, rules->items, rules->count, rule);
    return rule;
}

gg_status gg_rules_read(gg_arena *arena, const gg_yaml *yaml, gg_rule_origin origin,
                        gg_rules *rules) {
    gg_strings mistakes = {0};
    for (int i = 0; i < gg_yaml_length(yaml); i++)
        if (read_rule(arena, gg_yaml_item(yaml, i), new_rule(arena, origin, rules)) != GG_OK)
            gg_strings_add(arena, &mistakes, gg_format(arena, "%s", gg_error_message()));
    GG_REQUIRE(!mistakes.count, "%s", gg_strings_join(arena, &mistakes, "\n"));
    return GG_OK;
}

gg_status gg_rules_load(gg_arena *arena, const char *path, gg_rule_origin origin, gg_rules *rules) {
    if (!gg_is_folder(path)) {
        const gg_yaml *entries;
        GG_TRY(gg_yaml_load(arena, path, &entries));
        return gg_rules_read(arena, entries, origin, rules);
    }
    gg_strings names;
    GG_TRY(gg_folder_list(arena, path, &names));
    for (int i = 0; i < names.count; i++) {
        const char *inner = gg_path_join(arena, path, names.items[i]);
        if (gg_ends_with(inner, ".yaml") || gg_ends_with(inner, ".yml") || gg_is_folder(inner))
            GG_TRY(gg_rules_load(arena, inner, origin, rules));
    }
    return GG_OK;
}

gg_status gg_expectations_load(gg_arena *arena, const char *path, gg_rules *expected) {
    const gg_yaml *entries;
    GG_TRY(gg_yaml_load(arena, path, &entries));
    for (int i = 0; i < entries->count; i++) {
        const gg_yaml *entry = entries->items[i];
        gg_rule *rule = new_rule(arena, GG_RULE_USER, expected);
        GG_TRY(gg_yaml_check_keys(entry, "a known failure", "case backend dtype reason sometimes"));
        GG_TRY(read_selectors(arena, entry, rule));
        GG_TRY(gg_yaml_flag(gg_yaml_get(entry, "sometimes"), "sometimes", &rule->sometimes));
        GG_YAML_REQUIRE(entry, rule->reason && rule->reason[0],
                        "a known failure must give a `reason`");
    }
    return GG_OK;
}

static bool selects(const gg_strings *globs, const char *text) {
    return !globs->count || gg_any_glob_matches(globs, text);
}

// A backend goes by its name, and by "name:options".
bool gg_rule_selects(gg_rule *rule, const gg_subject *subject) {
    const gg_backend_spec *backend = subject->backend;
    gg_arena arena = {0};
    bool reached =
        selects(&rule->dtypes, gg_dtype_name(subject->dtype)) &&
        (selects(&rule->backends, backend->name) ||
         selects(&rule->backends, gg_format(&arena, "%s:%s", backend->name, backend->options)));
    gg_arena_free(&arena);
    if (reached)
        rule->reached = true;
    return reached && (!rule->cases.count || gg_case_matches(subject->origin, &rule->cases));
}

void gg_rules_apply(const gg_rules *rules, const char *tensor, bool named_only,
                    gg_tolerance *tolerance) {
    for (int i = 0; i < rules->count; i++) {
        gg_rule *rule = rules->items[i];
        if (!(rule->rtol.given || rule->atol.given) || !selects(&rule->tensors, tensor) ||
            (named_only && !rule->cases.count && rule->origin != GG_RULE_FLAG))
            continue;
        rule->used = true;
        tolerance->place = rule->place;
        if (rule->rtol.given)
            tolerance->rtol = rule->rtol;
        if (rule->atol.given)
            tolerance->atol = rule->atol;
    }
}

static const gg_rule *last_for_operator(const gg_rules *rules, const char *op_type, bool kinks) {
    const gg_rule *last = NULL;
    for (int i = 0; i < rules->count; i++) {
        gg_rule *rule = rules->items[i];
        if ((kinks ? rule->kinks != GG_KINKS_UNSET : rule->precision > 0) &&
            selects(&rule->operators, op_type)) {
            rule->used = true;
            last = rule;
        }
    }
    return last;
}

int gg_rules_precision(const gg_rules *rules, const char *op_type) {
    const gg_rule *rule = last_for_operator(rules, op_type, false);
    return rule ? rule->precision : 0;
}

bool gg_rules_demand_pytorch(const gg_rules *rules, const char *op_type) {
    const gg_rule *rule = last_for_operator(rules, op_type, true);
    return rule && rule->kinks == GG_KINKS_PYTORCH;
}
