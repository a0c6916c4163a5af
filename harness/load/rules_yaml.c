// Reading tolerance rules and known failures.
#include "harness/load/load.h"

#include "core/base/error_list.h"
#include "core/base/file_kind.h"
#include "core/base/map.h"
#include "harness/load/arithmetic_yaml.h"
#include "harness/load/case_yaml.h"
#include "reference/program/op.h"

#include <math.h>
#include <string.h>

gg_status gg_tolerance_value_parse(const char *text, const char *what,
                                   gg_tolerance_value *setting) {
    *setting = (gg_tolerance_value){.given = true, .automatic = strcasecmp(text, "auto") == 0};
    GG_REQUIRE(setting->automatic || gg_yaml_parse_real(text, &setting->value),
               "%s must be a number or auto, not '%s'%s", what, text, gg_yaml_number_hint(text));
    GG_REQUIRE(setting->value >= 0 && isfinite(setting->value),
               "%s is %s, but must be finite and not negative", what, text);
    return GG_OK;
}

static gg_status read_value(const gg_yaml *rule, const char *key, gg_tolerance_value *setting) {
    const gg_yaml *node = gg_yaml_get(rule, key);
    const char *text = NULL;
    GG_TRY(gg_yaml_text(node, key, &text));
    if (text)
        GG_YAML_TRY(node, gg_tolerance_value_parse(text, key, setting));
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

static gg_status read_dtypes(gg_arena *arena, const gg_yaml *yaml, gg_strings *dtypes) {
    GG_TRY(read_globs(arena, yaml, "dtype", dtypes));
    for (int i = 0; i < dtypes->count; i++) {
        gg_dtype type;
        if (strpbrk(dtypes->items[i], "*?"))
            continue;
        GG_TRY(gg_yaml_dtype(gg_yaml_item(gg_yaml_get(yaml, "dtype"), i), &type));
        dtypes->items[i] = gg_dtype_name(type);
    }
    return GG_OK;
}

static void read_selectors(gg_arena *arena, const gg_yaml *yaml, gg_rule *rule, gg_error_list *m) {
    rule->place = gg_yaml_place(arena, yaml);
    gg_error_list_add(m, read_globs(arena, yaml, "case", &rule->cases));
    gg_error_list_add(m, read_globs(arena, yaml, "backend", &rule->backends));
    gg_error_list_add(m, read_dtypes(arena, yaml, &rule->dtypes));
    gg_error_list_add(m, gg_yaml_text(gg_yaml_get(yaml, "reason"), "reason", &rule->reason));
}

gg_status gg_operator_glob_check(const char *glob) {
    gg_suggestion nearest = {.word = glob};
    for (const gg_op *const *op = gg_ops; *op && !strpbrk(glob, "*?."); op++) {
        if (gg_equal((*op)->name, glob))
            return GG_OK;
        gg_suggestion_offer(&nearest, (*op)->name);
    }
    GG_REQUIRE(!nearest.best || nearest.distance > 1,
               "there is no operator %s%s Write one of your own with its domain", glob,
               gg_suggestion_text(&nearest));
    return GG_OK;
}

// A node is matched by its operator's name, without the domain.
static gg_status read_operators(gg_arena *arena, const gg_yaml *yaml, gg_strings *operators) {
    GG_TRY(read_globs(arena, yaml, "op", operators));
    for (int i = 0; i < operators->count; i++) {
        const char *glob = operators->items[i], *dot = strrchr(glob, '.');
        GG_YAML_TRY(gg_yaml_item(gg_yaml_get(yaml, "op"), i), gg_operator_glob_check(glob));
        operators->items[i] = dot && !strpbrk(dot, "*?") ? dot + 1 : glob;
    }
    return GG_OK;
}

static gg_status read_arithmetic(const gg_yaml *yaml, gg_rule *rule) {
    const gg_yaml *arithmetic = gg_yaml_get(yaml, "arithmetic");
    const gg_yaml *precision = gg_yaml_get(yaml, "precision");
    GG_YAML_REQUIRE(yaml, !arithmetic || !precision,
                    "a rule has `arithmetic` or `precision`, not both");
    rule->declares = arithmetic || precision;
    return arithmetic  ? gg_arithmetic_read(arithmetic, &rule->arithmetic)
           : precision ? gg_precision_read(precision, &rule->arithmetic)
                       : GG_OK;
}

static gg_status read_kinks(const gg_yaml *node, gg_rule *rule) {
    const char *text = NULL;
    GG_TRY(gg_yaml_text(node, "kinks", &text));
    if (!text)
        return GG_OK;
    rule->kinks = strcasecmp(text, "pytorch") == 0 ? GG_KINKS_PYTORCH : GG_KINKS_ANY;
    GG_YAML_REQUIRE(node, rule->kinks == GG_KINKS_PYTORCH || strcasecmp(text, "any") == 0,
                    "kinks is pytorch or any, not '%s'", text);
    return GG_OK;
}

static gg_status read_rule(gg_arena *arena, const gg_yaml *yaml, gg_rule *rule) {
    gg_error_list m = {0};
    gg_error_list_add(
        &m, gg_yaml_check_keys(
                yaml, "a rule",
                "case backend dtype tensor op rtol atol arithmetic precision kinks reason"));
    read_selectors(arena, yaml, rule, &m);
    gg_error_list_add(&m, read_globs(arena, yaml, "tensor", &rule->tensors));
    gg_error_list_add(&m, read_operators(arena, yaml, &rule->operators));
    gg_error_list_add(&m, read_value(yaml, "rtol", &rule->rtol));
    gg_error_list_add(&m, read_value(yaml, "atol", &rule->atol));
    gg_error_list_add(&m, read_arithmetic(yaml, rule));
    gg_error_list_add(&m, read_kinks(gg_yaml_get(yaml, "kinks"), rule));
    GG_TRY(gg_error_list_report(&m));
    bool for_tensors = rule->rtol.given || rule->atol.given;
    bool for_nodes = rule->declares || rule->kinks;
    GG_YAML_REQUIRE(yaml, for_tensors || for_nodes,
                    "a rule needs rtol, atol, arithmetic, precision or kinks");
    GG_YAML_REQUIRE(yaml, !gg_yaml_get(yaml, "precision") || rule->operators.count,
                    "`precision` needs an `op`");
    GG_YAML_REQUIRE(yaml, !gg_rule_loosens(rule) || (rule->reason && rule->reason[0]),
                    "a rule that widens a bound must give a `reason`");
    GG_YAML_REQUIRE(yaml,
                    !(for_tensors && rule->operators.count) && !(for_nodes && rule->tensors.count),
                    "rtol and atol select by `tensor`, and arithmetic, precision and kinks by "
                    "`op`; write two rules");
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
    gg_error_list m = {0};
    for (int i = 0; i < gg_yaml_length(yaml); i++)
        gg_error_list_add(&m,
                          read_rule(arena, gg_yaml_item(yaml, i), new_rule(arena, origin, rules)));
    return gg_error_list_report(&m);
}

// `visited` has the real paths of folders, since a link may lead back.
static gg_status load_below(gg_arena *arena, const char *path, gg_rule_origin origin,
                            gg_map *visited, gg_rules *rules) {
    if (!gg_is_folder(path)) {
        const gg_yaml *entries;
        GG_TRY(gg_yaml_load(arena, path, &entries));
        return gg_rules_read(arena, entries, origin, rules);
    }
    const char *real = gg_path_real(arena, path);
    if (gg_map_get(visited, real))
        return GG_OK;
    gg_map_put(arena, visited, real, real);
    gg_strings names;
    GG_TRY(gg_folder_list(arena, path, &names));
    gg_error_list m = {0};
    for (int i = 0; i < names.count; i++) {
        const char *inner = gg_path_join(arena, path, names.items[i]);
        if (gg_path_is_yaml(inner) || gg_is_folder(inner))
            gg_error_list_add(&m, load_below(arena, inner, origin, visited, rules));
    }
    return gg_error_list_report(&m);
}

gg_status gg_rules_load(gg_arena *arena, const char *path, gg_rule_origin origin, gg_rules *rules) {
    return load_below(arena, path, origin, &(gg_map){0}, rules);
}

static gg_status read_statuses(gg_arena *arena, const gg_yaml *entry, gg_strings *statuses) {
    GG_TRY(read_globs(arena, entry, "status", statuses));
    for (int i = 0; i < statuses->count; i++) {
        gg_outcome outcome = GG_OUTCOME_FAIL;
        while (outcome < GG_OUTCOME_COUNT &&
               strcasecmp(statuses->items[i], gg_outcome_name(outcome)) != 0)
            outcome++;
        GG_YAML_REQUIRE(gg_yaml_get(entry, "status"),
                        outcome < GG_OUTCOME_XPASS || outcome == GG_OUTCOME_PASS,
                        "status is fail, crash, timeout or pass, not '%s'", statuses->items[i]);
        statuses->items[i] = gg_outcome_name(outcome);
    }
    return GG_OK;
}

static gg_status read_error(const gg_yaml *node, double *error) {
    *error = NAN;
    GG_TRY(gg_yaml_real(node, "error", error));
    if (node)
        GG_YAML_REQUIRE(node, *error >= 0, "error is %s, but must be 0 or more", node->text);
    return GG_OK;
}

static gg_status read_known_failure(gg_arena *arena, const gg_yaml *entry, gg_rule *rule) {
    gg_error_list m = {0};
    gg_error_list_add(
        &m, gg_yaml_check_keys(entry, "a known failure",
                               "case backend dtype status culprit error reason sometimes"));
    gg_error_list_add(&m, read_statuses(arena, entry, &rule->failure.statuses));
    gg_error_list_add(&m, read_globs(arena, entry, "culprit", &rule->failure.culprits));
    gg_error_list_add(&m, read_error(gg_yaml_get(entry, "error"), &rule->failure.error));
    read_selectors(arena, entry, rule, &m);
    gg_error_list_add(&m,
                      gg_yaml_flag(gg_yaml_get(entry, "sometimes"), "sometimes", &rule->sometimes));
    GG_TRY(gg_error_list_report(&m));
    GG_YAML_REQUIRE(entry, rule->reason && rule->reason[0], "a known failure must give a `reason`");
    return GG_OK;
}

gg_status gg_known_failures_load(gg_arena *arena, const char *path, gg_rules *expected) {
    const gg_yaml *entries;
    GG_TRY(gg_yaml_load(arena, path, &entries));
    gg_error_list m = {0};
    for (int i = 0; i < entries->count; i++)
        gg_error_list_add(&m, read_known_failure(arena, entries->items[i],
                                                 new_rule(arena, GG_RULE_USER, expected)));
    return gg_error_list_report(&m);
}
