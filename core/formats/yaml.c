// Reading values out of a YAML tree.
#include "core/formats/yaml.h"

#include "core/base/error_list.h"

#include <inttypes.h>
#include <string.h>

const char *gg_yaml_place(gg_arena *arena, const gg_yaml *node) {
    return gg_format(arena, "%s:%d", node->file, node->line);
}

int gg_yaml_last_line(const gg_yaml *node) {
    int last = node->line;
    for (int i = 0; i < node->count; i++) {
        int inner = gg_yaml_last_line(node->items[i]);
        last = inner > last ? inner : last;
    }
    return last;
}

const gg_yaml *gg_yaml_get(const gg_yaml *map, const char *key) {
    for (int i = 0; map && map->kind == GG_YAML_MAP && i < map->count; i++)
        if (gg_equal(map->keys[i]->text, key))
            return map->items[i];
    return NULL;
}

static gg_status check_key(gg_arena *arena, const gg_yaml *key, const char *what,
                           const char *keys) {
    gg_suggestion nearest = {.word = key->text};
    char *rest = gg_format(arena, "%s", keys);
    for (const char *known; (known = strsep(&rest, " "));) {
        if (gg_equal(known, key->text))
            return GG_OK;
        gg_suggestion_offer(&nearest, known);
    }
    const char *hint = strchr(key->text, ':')            ? "; put a space after the colon"
                       : strspn(key->text, "0123456789") ? "; write numbers with a decimal point"
                       : nearest.best                    ? gg_suggestion_text(&nearest)
                                      : gg_format(arena, "; its keys are: %s", keys);
    return GG_FAIL(GG_INVALID, "%s:%d: unknown key '%s' in %s%s", key->file, key->line, key->text,
                   what, hint);
}

gg_status gg_yaml_check_keys(const gg_yaml *map, const char *what, const char *keys) {
    GG_TRY(gg_yaml_map(map, what));
    gg_error_list errors = {0};
    for (int i = 0; map && i < map->duplicates.count; i++)
        gg_error_list_add(&errors, GG_FAIL(GG_INVALID, "%s", map->duplicates.items[i]));
    for (int i = 0; map && i < map->count; i++)
        gg_error_list_add(&errors, check_key(&errors.arena, map->keys[i], what, keys));
    return gg_error_list_report(&errors);
}

int gg_yaml_length(const gg_yaml *node) {
    return !node || node->kind == GG_YAML_NULL ? 0 : node->kind == GG_YAML_LIST ? node->count : 1;
}

const gg_yaml *gg_yaml_item(const gg_yaml *node, int index) {
    return node->kind == GG_YAML_LIST ? node->items[index] : node;
}

gg_status gg_yaml_map(const gg_yaml *node, const char *what) {
    if (node)
        GG_YAML_REQUIRE(node, node->kind == GG_YAML_MAP, "%s must be a mapping", what);
    return GG_OK;
}

gg_status gg_yaml_text(const gg_yaml *node, const char *what, const char **text) {
    if (!node)
        return GG_OK;
    GG_YAML_REQUIRE(node, node->kind == GG_YAML_SCALAR, "%s %s", what,
                    node->kind == GG_YAML_NULL ? "has no value" : "must be a single value");
    *text = node->text;
    return GG_OK;
}

gg_status gg_yaml_texts(gg_arena *arena, const gg_yaml *node, const char *what, gg_strings *texts) {
    if (node && node->kind == GG_YAML_NULL)
        return gg_yaml_text(node, what, &(const char *){NULL});
    for (int i = 0; i < gg_yaml_length(node); i++) {
        const char *text = NULL;
        GG_TRY(gg_yaml_text(gg_yaml_item(node, i), what, &text));
        gg_strings_add(arena, texts, text);
    }
    return GG_OK;
}

gg_status gg_yaml_integer(const gg_yaml *node, const char *what, int64_t lowest, int64_t highest,
                          int64_t *value) {
    const char *text = NULL;
    GG_TRY(gg_yaml_text(node, what, &text));
    if (!text)
        return GG_OK;
    GG_YAML_REQUIRE(node, gg_yaml_parse_integer(text, value), "%s must be an integer, not '%s'%s",
                    what, text, gg_yaml_number_hint(text));
    GG_YAML_REQUIRE(node, *value >= lowest, "%s is %s, but must be at least %" PRId64, what, text,
                    lowest);
    GG_YAML_REQUIRE(node, *value <= highest, "%s is %s, but must be at most %" PRId64, what, text,
                    highest);
    return GG_OK;
}

gg_status gg_yaml_real(const gg_yaml *node, const char *what, double *value) {
    const char *text = NULL;
    GG_TRY(gg_yaml_text(node, what, &text));
    if (text)
        GG_YAML_REQUIRE(node, gg_yaml_parse_real(text, value), "%s must be a number, not '%s'%s",
                        what, text, gg_yaml_number_hint(text));
    return GG_OK;
}

gg_status gg_yaml_flag(const gg_yaml *node, const char *what, bool *value) {
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on"};
    const char *text = NULL;
    GG_TRY(gg_yaml_text(node, what, &text));
    if (!text)
        return GG_OK;
    int i = 0;
    while (i < GG_COUNT(spellings) && strcasecmp(text, spellings[i]) != 0)
        i++;
    GG_YAML_REQUIRE(node, i < GG_COUNT(spellings), "%s must be true or false, not '%s'", what,
                    text);
    *value = i % 2;
    return GG_OK;
}

gg_status gg_yaml_dtype(const gg_yaml *node, gg_dtype *type) {
    const char *text = NULL;
    GG_TRY(gg_yaml_text(node, "a type", &text));
    if (!text || (*type = gg_dtype_parse(text)))
        return GG_OK;
    gg_suggestion nearest = {.word = text};
    for (int known = 0; known < GG_DTYPE_COUNT; known++)
        if (gg_dtype_supported(known))
            gg_suggestion_offer(&nearest, gg_dtype_name((gg_dtype)known));
    return GG_FAIL(GG_INVALID, "%s:%d: unknown type '%s'%s", node->file, node->line, text,
                   gg_suggestion_text(&nearest));
}
