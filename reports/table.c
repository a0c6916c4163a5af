// Makes the tables of a run, column by column. A row is a bundle of results.
#include "reports/table.h"

#include "reports/describe.h"
#include "reports/spell.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { WIDEST_CELL = 80, WIDEST_CASES = 60 };

typedef const char *cell_maker(const gg_digest *digest, const gg_bundle *row, const char *key);

typedef struct {
    const char *heading;
    cell_maker *cell;
    const char *key;
    bool is_number;
} recipe;

static const char *unless_zero(gg_arena *arena, long long count) {
    return count ? gg_spell_count(arena, count) : "";
}

static const char *text_cell(const gg_digest *digest, const gg_bundle *row, const char *key) {
    (void)digest;
    return gg_field_text(row->results[0], key);
}

static const char *title_cell(const gg_digest *digest, const gg_bundle *row, const char *key) {
    (void)digest, (void)key;
    return row->title;
}

static const char *kind_cell(const gg_digest *digest, const gg_bundle *row, const char *key) {
    (void)digest, (void)key;
    return row->kind == GG_CAUSE_CRASH ? gg_outcome_name(gg_bundle_gravest(row))
                                       : gg_cause_kind_word(row->kind);
}

static const char *backend_cell(const gg_digest *digest, const gg_bundle *row, const char *key) {
    (void)key;
    return row->key ? gg_digest_label(digest, row->results[0]) : "";
}

static const char *status_cell(const gg_digest *digest, const gg_bundle *row, const char *key) {
    (void)digest, (void)key;
    return gg_outcome_name(gg_bundle_gravest(row));
}

// The results with the status `key`, or all of them.
static const char *count_cell(const gg_digest *digest, const gg_bundle *row, const char *key) {
    int count = 0;
    for (int outcome = 0; outcome < GG_OUTCOME_COUNT; outcome++)
        if (!key || gg_equal(key, gg_outcome_name((gg_outcome)outcome)))
            count += row->outcomes[outcome];
    return unless_zero(digest->arena, count);
}

static const char *sum_cell(const gg_digest *digest, const gg_bundle *row, const char *key) {
    long long sum = 0;
    for (int i = 0; i < row->count; i++)
        sum += gg_field_integer(row->results[i], key);
    return unless_zero(digest->arena, sum);
}

static const char *share_cell(const gg_digest *digest, const gg_bundle *row, const char *key) {
    const json_t *worst = gg_bundle_largest(row, key);
    return worst ? gg_spell_share(digest->arena, gg_field_number(worst, key)) : "";
}

static const char *seed_cell(const gg_digest *digest, const gg_bundle *row, const char *key) {
    const json_t *worst = gg_bundle_largest(row, key);
    if (!worst || row->count == 1)
        return "";
    return gg_format(digest->arena, "%lld (of %d)", gg_field_integer(worst, "seed"), row->count);
}

static const char *fallback_cell(const gg_digest *digest, const gg_bundle *row, const char *key) {
    (void)key;
    return gg_describe_fallbacks(digest->arena, row, 3);
}

static const char *cases_cell(const gg_digest *digest, const gg_bundle *row, const char *key) {
    (void)key;
    gg_strings cases = gg_bundle_cases(digest->arena, row);
    if (!row->key)
        return "";
    cases.items[0] = gg_spell_clipped(digest->arena, cases.items[0], WIDEST_CASES);
    return gg_spell_some(digest->arena, &cases, 1);
}

static const char *types_cell(const gg_digest *digest, const gg_bundle *row, const char *key) {
    gg_strings types = {0};
    for (int i = 0; i < row->count; i++)
        if (!gg_strings_have(&types, gg_field_text(row->results[i], key)))
            gg_strings_add(digest->arena, &types, gg_field_text(row->results[i], key));
    return gg_strings_join(digest->arena, &types, " ");
}

// The operators in a list of each result, or among the keys of an object: those with the value
// "own", or with a count.
static const char *operators_cell(const gg_digest *digest, const gg_bundle *row, const char *key) {
    gg_map seen = {0};
    for (int i = 0; i < row->count; i++) {
        json_t *operators = json_object_get(row->results[i], key), *value;
        const char *name;
        for (size_t k = 0; k < json_array_size(operators); k++)
            if ((name = json_string_value(json_array_get(operators, k))))
                gg_map_put(digest->arena, &seen, name, name);
        json_object_foreach (operators, name, value)
            if (!gg_equal(json_string_value(value), "graph"))
                gg_map_put(digest->arena, &seen, name, name);
    }
    return unless_zero(digest->arena, seen.count);
}

static void add_columns(const gg_digest *digest, gg_table *table, gg_bundle *const *rows,
                        const recipe *recipes, int count) {
    gg_arena *arena = digest->arena;
    for (const recipe *r = recipes; r < recipes + count; r++) {
        gg_column column = {r->heading, r->is_number,
                            GG_NEW(arena, const char *, table->row_count)};
        bool filled = false;
        for (int i = 0; i < table->row_count; i++) {
            const char *cell = gg_spell_line(arena, r->cell(digest, rows[i], r->key));
            column.cells[i] = gg_spell_clipped(arena, cell, WIDEST_CELL);
            filled |= *cell != '\0';
        }
        if (filled)
            GG_PUSH(arena, table->columns, table->column_count, column);
    }
}

static const recipe suite_columns[] = {{"backend", backend_cell}, {"type", text_cell, "dtype"}};
static const recipe tensor_error = {"tensor error", share_cell, "used", true};
static const recipe detail_columns[] = {
    {"node error", share_cell, "node_used", true},
    {"branches followed", sum_cell, "branches_followed", true},
};

static void add_counts(const gg_digest *digest, gg_table *table, gg_bundle *const *rows) {
    for (int i = 0; i < GG_OUTCOME_COUNT; i++) {
        const char *status =
            gg_outcome_name((gg_outcome)((GG_OUTCOME_PASS + i) % GG_OUTCOME_COUNT));
        add_columns(digest, table, rows, &(recipe){status, count_cell, status, true}, 1);
    }
}

gg_table gg_table_of_backends(const gg_digest *digest) {
    static const recipe first[] = {{"backend", backend_cell}, {"types", types_cell, "dtype"}};
    static const recipe last[] = {{"operators", operators_cell, "forward", true},
                                  {"own backward", operators_cell, "backward", true},
                                  {"lacked", operators_cell, "fallback", true},
                                  {"node checks", sum_cell, "nodes_checked", true}};
    gg_table table = {.row_count = digest->backends.count};
    add_columns(digest, &table, digest->backends.items, first, GG_COUNT(first));
    add_counts(digest, &table, digest->backends.items);
    add_columns(digest, &table, digest->backends.items, last, GG_COUNT(last));
    return table;
}

gg_table gg_table_of_suites(const gg_digest *digest) {
    gg_table table = {0};
    gg_bundle **rows = NULL;
    for (int i = 0; i < digest->suites.count; i++) {
        gg_bundle *suite = digest->suites.items[i];
        if (!digest->absent.count || suite->outcomes[GG_OUTCOME_SKIPPED] < suite->count)
            GG_PUSH(digest->arena, rows, table.row_count, suite);
    }
    add_columns(digest, &table, rows, suite_columns, GG_COUNT(suite_columns));
    add_counts(digest, &table, rows);
    add_columns(digest, &table, rows, &tensor_error, 1);
    add_columns(digest, &table, rows, detail_columns, GG_COUNT(detail_columns));
    return table;
}

static int most_used_first(const void *left, const void *right) {
    const gg_bundle *a = *(gg_bundle *const *)left, *b = *(gg_bundle *const *)right;
    double excess = gg_field_number(gg_bundle_largest(a, "used"), "used") -
                    gg_field_number(gg_bundle_largest(b, "used"), "used");
    return excess > 0 ? -1 : excess < 0 ? 1 : strcmp(a->key, b->key);
}

gg_table gg_table_of_cases(const gg_digest *digest, int most, bool in_detail) {
    static const recipe first[] = {{"status", status_cell}, {"case", text_cell, "case"}};
    static const recipe last[] = {{"worst seed", seed_cell, "used", true},
                                  {"fallbacks", fallback_cell}};
    gg_arena *arena = digest->arena;
    int count = digest->series.count;
    gg_bundle **rows = gg_arena_copy(arena, digest->series.items, count, sizeof(gg_bundle *));
    if (count > most)
        qsort(rows, (size_t)count, sizeof(gg_bundle *), most_used_first);
    gg_table table = {.row_count = MIN(count, most)};
    add_columns(digest, &table, rows, first, GG_COUNT(first));
    if (gg_table_of_suites(digest).row_count > 1)
        add_columns(digest, &table, rows, suite_columns, GG_COUNT(suite_columns));
    add_columns(digest, &table, rows, &tensor_error, 1);
    add_columns(digest, &table, rows, detail_columns, in_detail ? GG_COUNT(detail_columns) : 0);
    add_columns(digest, &table, rows, last, GG_COUNT(last));
    return table;
}

// One row for the causes from `first` up to `end`. It has no key.
static gg_bundle *rest_of(gg_arena *arena, gg_bundle *const *first, gg_bundle *const *end) {
    gg_bundle *rest = GG_NEW(arena, gg_bundle, 1);
    *rest = (gg_bundle){
        .results = (*first)->results,
        .kind = (*first)->kind,
        .title = gg_format(arena, "(%s)", gg_spell_amount(arena, end - first, "smaller cause"))};
    for (gg_bundle *const *cause = first; cause < end; cause++)
        for (int outcome = 0; outcome < GG_OUTCOME_COUNT; outcome++)
            rest->outcomes[outcome] += (*cause)->outcomes[outcome];
    return rest;
}

gg_table gg_table_of_causes(const gg_digest *digest, int most) {
    static const recipe first[] = {
        {"failure", kind_cell}, {"results", count_cell, NULL, true}, {"cause", title_cell}};
    gg_bundle **rows = NULL, *const *causes = digest->causes.items;
    gg_table table = {0};
    for (int start = 0, end = 0; start < digest->causes.count; start = end) {
        while (end < digest->causes.count && causes[end]->kind == causes[start]->kind)
            end++;
        int shown = end - start - 1 > most ? start + most : end;
        for (int i = start; i < shown; i++)
            GG_PUSH(digest->arena, rows, table.row_count, causes[i]);
        if (shown < end)
            GG_PUSH(digest->arena, rows, table.row_count,
                    rest_of(digest->arena, causes + shown, causes + end));
    }
    add_columns(digest, &table, rows, first, GG_COUNT(first));
    if (digest->backends.count > 1)
        add_columns(digest, &table, rows, suite_columns, 1);
    add_columns(digest, &table, rows, &(recipe){"cases", cases_cell}, 1);
    return table;
}
