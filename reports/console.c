// Progress and the report on the console.
#include "reports/reports.h"

#include "reports/changes.h"
#include "reports/describe.h"
#include "reports/fuzz.h"
#include "reports/spell.h"
#include "reports/table.h"
#include "reports/writers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    SMALL_RUN = 30,     // up to here, each case has a line
    CLOSEST_CASES = 10, // shown of a larger run with several seeds
    FEW_FAILURES = 8,   // up to here, none is folded
    CAUSES_SHOWN = 20,
    REMARKS_SHOWN = 12,
    REMARKS_OF_A_SEARCH = 2,
};

static const char red[] = "\033[1;31m", green[] = "\033[32m", yellow[] = "\033[33m",
                  bold[] = "\033[1m";

typedef struct {
    FILE *file;
    bool in_colour;
} console;

static bool is_terminal(FILE *stream) {
    return fileno(stream) >= 0 && isatty(fileno(stream)) && !gg_equal(getenv("TERM"), "dumb");
}

static void put(const console *out, const char *colour, const char *text, size_t length) {
    bool coloured = out->in_colour && colour && length;
    fprintf(out->file, "%s%.*s%s", coloured ? colour : "", (int)length, text,
            coloured ? "\033[0m" : "");
}

// A paragraph. What starts at the margin is a status or a label, and gets the colour.
static void put_lines(const console *out, gg_strings lines, const char *colour) {
    for (int i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        bool warns = gg_starts_with(line, "warning") || gg_starts_with(line, "unjudged");
        size_t word = strcspn(line, " ");
        put(out, warns ? yellow : colour, line, word);
        fprintf(out->file, "%s\n", line + word);
    }
    if (lines.count)
        fputc('\n', out->file);
}

static const char *cell_at(const gg_column *column, int row) {
    return row < 0 ? column->heading : column->cells[row];
}

static const char *cell_colour(const gg_column *column, int row) {
    if (row < 0)
        return bold;
    const char *status = gg_equal(column->heading, "status") ? column->cells[row] : column->heading;
    for (int outcome = 0; outcome <= GG_OUTCOME_ERROR; outcome++)
        if (gg_equal(status, gg_outcome_name((gg_outcome)outcome)))
            return red;
    return gg_equal(status, gg_outcome_name(GG_OUTCOME_PASS)) ? green : NULL;
}

static void put_row(const console *out, const gg_table *table, const int *widths, int row) {
    int owed = 0; // spaces wait for the next cell, so that no line ends with one
    for (int i = 0; i < table->column_count; i++) {
        const gg_column *column = &table->columns[i];
        const char *cell = cell_at(column, row);
        int spare = widths[i] - gg_spell_width(cell);
        owed += column->is_number ? spare : 0;
        if (*cell) {
            fprintf(out->file, "%*s", owed, "");
            put(out, cell_colour(column, row), cell, strlen(cell));
            owed = 0;
        }
        owed += (column->is_number ? 0 : spare) + 2;
    }
    fputc('\n', out->file);
}

static void put_table(const console *out, gg_arena *arena, gg_table table) {
    if (!table.row_count)
        return;
    int *widths = GG_NEW(arena, int, table.column_count);
    for (int i = 0; i < table.column_count; i++)
        for (int row = -1; row < table.row_count; row++)
            widths[i] = MAX(widths[i], gg_spell_width(cell_at(&table.columns[i], row)));
    for (int row = -1; row < table.row_count; row++)
        put_row(out, &table, widths, row);
    fputc('\n', out->file);
}

static void put_causes(const console *out, gg_arena *arena, const gg_bundles *causes) {
    for (int i = 0; i < causes->count && i < CAUSES_SHOWN; i++)
        put_lines(out, gg_describe_cause(arena, causes->items[i]), red);
    if (causes->count > CAUSES_SHOWN)
        fprintf(out->file, "The report has %s.\n\n",
                gg_spell_amount(arena, causes->count - CAUSES_SHOWN, "more cause"));
}

static void put_failures(const console *out, const gg_digest *digest) {
    if (gg_bundle_failures(&digest->all) > FEW_FAILURES || json_object_get(digest->run, "fuzz")) {
        put_causes(out, digest->arena, &digest->causes);
        return;
    }
    for (int i = 0; i < digest->all.count; i++)
        if (gg_outcome_is_failure(gg_outcome_of(digest->all.results[i])))
            put_lines(out, gg_describe_result(digest->arena, digest->all.results[i]), red);
}

void gg_write_text(FILE *file, const gg_digest *digest, bool in_colour, bool with_errors) {
    console out = {file, in_colour};
    if (digest->series.count <= SMALL_RUN)
        put_table(&out, digest->arena, gg_table_of_cases(digest, SMALL_RUN));
    else if (gg_digest_has_seeds(digest))
        put_table(&out, digest->arena, gg_table_of_cases(digest, CLOSEST_CASES));
    put_table(&out, digest->arena, gg_table_of_suites(digest));
    if (*gg_describe_scale(digest))
        fprintf(file, "%s\n\n", gg_describe_scale(digest));
    put_failures(&out, digest);
    if (with_errors)
        put_causes(&out, digest->arena, &digest->errors);
    put_lines(&out,
              gg_describe_remarks(digest, json_object_get(digest->run, "fuzz") ? REMARKS_OF_A_SEARCH
                                                                               : REMARKS_SHOWN),
              NULL);
    put_lines(&out, gg_describe_fuzz(digest->arena, digest->run), NULL);
    put_lines(&out, gg_describe_changes(digest, CAUSES_SHOWN), bold);
    const char *totals = gg_describe_totals(digest);
    put(&out, gg_run_status_of(digest) == GG_RUN_PASSED ? green : red, totals, strlen(totals));
    gg_strings score = gg_describe_mutation(digest->arena, digest->run);
    fputs(score.count ? " with no fault planted\n\n" : "\n", file);
    put_lines(&out, score, gg_mutation_fails(digest->run) ? red : yellow);
}

void gg_console_report(FILE *stream, const json_t *run) {
    const char *no_colour = getenv("NO_COLOR");
    gg_arena arena = {0};
    gg_digest digest = gg_digest_of(&arena, run);
    gg_write_text(stream, &digest, is_terminal(stream) && !(no_colour && *no_colour), false);
    gg_arena_free(&arena);
    fflush(stream);
}

void gg_console_progress(FILE *stream, int done, int total, const char *status, const char *name) {
    if (!is_terminal(stream))
        return;
    struct winsize window = {0};
    ioctl(fileno(stream), TIOCGWINSZ, &window);
    gg_arena arena = {0};
    const char *line = gg_format(&arena, "[%d/%d] %s %s", done, total, status, name);
    line = gg_spell_clipped(&arena, gg_spell_line(&arena, line),
                            (window.ws_col ? window.ws_col : 80) - 1);
    fprintf(stream, "\r\033[K%s", done < total ? line : "");
    gg_arena_free(&arena);
    fflush(stream);
}

const char *gg_result_text(gg_arena *arena, const json_t *result) {
    gg_strings lines = gg_describe_result(arena, result),
               remarks = gg_describe_result_remarks(arena, result);
    for (int i = 0; i < remarks.count; i++)
        gg_strings_add(arena, &lines, gg_format(arena, "  %s", remarks.items[i]));
    return gg_strings_join(arena, &lines, "\n");
}
