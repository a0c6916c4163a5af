// YAML as a tree, with the place of every node. Aliases and merge keys are resolved. Errors begin
// with "file:line".
#pragma once

#include "core/base/file.h"
#include "core/tensor/dtype.h"

typedef enum { GG_YAML_NULL, GG_YAML_SCALAR, GG_YAML_LIST, GG_YAML_MAP } gg_yaml_kind;

typedef struct gg_yaml {
    gg_yaml_kind kind;
    const char *file;
    int line;
    const char *text; // of a scalar
    bool quoted;
    int count;
    const struct gg_yaml **items, **keys; // of a list or a map, and of a map
    int64_t weight;                       // nodes in it, with aliases expanded
    int depth;
    gg_strings duplicates; // an error for each key that comes twice, in it or below it
} gg_yaml;

// One list of all that the file's documents hold: the items of those that are lists, and the
// others themselves.
gg_status gg_yaml_load(gg_arena *arena, const char *path, const gg_yaml **entries);

// The same for a text in memory. `name` stands for the file in places.
gg_status gg_yaml_parse(gg_arena *arena, const char *name, gg_bytes text, const gg_yaml **entries);

// For a file that is to be written again: by line, from 1, its comment or NULL.
gg_status gg_yaml_comments(gg_arena *arena, const char *path, gg_strings *comments);

// The last line that holds a part of it, aliases aside.
int gg_yaml_last_line(const gg_yaml *node);

const char *gg_yaml_place(gg_arena *arena, const gg_yaml *node);

#define GG_YAML_TRY(node, expression) GG_TRY_AT(expression, "%s:%d", (node)->file, (node)->line)
#define GG_YAML_REQUIRE(node, condition, ...)                                                      \
    GG_YAML_TRY(node, (condition) ? GG_OK : GG_FAIL(GG_INVALID, __VA_ARGS__))

// NULL if the key, or the map itself, is absent.
const gg_yaml *gg_yaml_get(const gg_yaml *map, const char *key);

// Requires a map with no keys but these, given as "a b c". Names all that are unknown, and all
// duplicate keys below the map, so every entry of a file must pass through this.
gg_status gg_yaml_check_keys(const gg_yaml *map, const char *what, const char *keys);

// A node as a list: a list's items, any other node alone, and nothing for NULL.
int gg_yaml_length(const gg_yaml *node);
const gg_yaml *gg_yaml_item(const gg_yaml *node, int index);

// Each leaves its result alone if `node` is NULL. `what` names the node in errors.
gg_status gg_yaml_map(const gg_yaml *node, const char *what);
gg_status gg_yaml_text(const gg_yaml *node, const char *what, const char **text);
gg_status gg_yaml_texts(gg_arena *arena, const gg_yaml *node, const char *what, gg_strings *texts);
gg_status gg_yaml_integer(const gg_yaml *node, const char *what, int64_t lowest, int64_t highest,
                          int64_t *value);
gg_status gg_yaml_real(const gg_yaml *node, const char *what, double *value);
gg_status gg_yaml_flag(const gg_yaml *node, const char *what, bool *value);
gg_status gg_yaml_dtype(const gg_yaml *node, gg_dtype *type);

// Also as people write them: 1_000, 0x10 and 1e3 are integers. 010 is no number, since YAML 1.1
// and 1.2 disagree on it, and [1,000] or [0,02] would pass unnoticed.
bool gg_yaml_parse_integer(const char *text, int64_t *value);
bool gg_yaml_parse_real(const char *text, double *value);

// What to add to the error about a text that is no number, or "".
const char *gg_yaml_number_hint(const char *text);
