// Progress and the report on the console.
#include "reports/reports.h"

#include "reports/changes.h"
#include "reports/describe.h"
#include "reports/fuzz.h"
#include "reports/spell.h"
#include "reports/table.h"
#include "reports/writers.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    QUIET_LINES = 14,     // of a green run, before the line that names the report
    FEW_CASES = 3,        // up to here, each case has a line even so
    SMALL_RUN = 30,       // and up to here, in a red run or under -v
    CLOSEST_CASES = 10,   // shown of a larger run with several seeds
    FEW_FAILURES = 8,     // up to here, none is folded; and of more, so many causes are described
    CAUSES_LISTED = 12,   // of each kind
    CAUSES_DESCRIBED = 2, // of each kind, if there are more
    CHANGES_SHOWN = 20,
    REMARKS_SHOWN = 12,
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
    if (gg_equal(column->heading, "failure"))
        return gg_equal(column->cells[row], gg_cause_kind_word(GG_CAUSE_EXPLAINED)) ? yellow : red;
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

static void put_causes(const console *out, const gg_digest *digest, int most_of_a_kind) {
    const gg_bundles *causes = &digest->causes;
    int shown[GG_CAUSE_KIND_COUNT] = {0}, left_out = 0;
    for (int i = 0; i < causes->count; i++)
        if (shown[causes->items[i]->kind]++ < most_of_a_kind)
            put_lines(out, gg_describe_cause(digest, causes->items[i]), red);
        else
            left_out++;
    if (left_out)
        fprintf(out->file, "-v and the report describe the other %s.\n\n",
                gg_spell_amount(digest->arena, left_out, "cause"));
}

static void put_failures(const console *out, const gg_digest *digest, bool is_verbose) {
    put_table(out, digest->arena, gg_table_of_causes(digest, is_verbose ? INT_MAX : CAUSES_LISTED));
    if (gg_bundle_failures(&digest->all) > FEW_FAILURES || json_object_get(digest->run, "fuzz")) {
        put_causes(out, digest,
                   is_verbose || digest->causes.count <= FEW_FAILURES ? INT_MAX : CAUSES_DESCRIBED);
        return;
    }
    for (int i = 0; i < digest->causes.count; i++)
        for (int k = 0; k < digest->causes.items[i]->count; k++)
            put_lines(
                out, gg_describe_result(digest, digest->arena, digest->causes.items[i]->results[k]),
                red);
}

static void put_details(const console *out, const gg_digest *digest, int most_remarks) {
    if (digest->series.count <= SMALL_RUN)
        put_table(out, digest->arena, gg_table_of_cases(digest, SMALL_RUN, true));
    else if (gg_digest_has_seeds(digest))
        put_table(out, digest->arena, gg_table_of_cases(digest, CLOSEST_CASES, true));
    put_table(out, digest->arena, gg_table_of_suites(digest));
    if (*gg_describe_scale(digest))
        fprintf(out->file, "%s\n\n", gg_describe_scale(digest));
    put_lines(out, gg_describe_remarks(digest, most_remarks), NULL);
}

static int height_of(gg_table table) {
    return table.row_count ? table.row_count + 2 : 0;
}

// What ran, how much that covered, and what a reader should know.
static void put_summary(const console *out, const gg_digest *digest) {
    enum { BLANK_AND_TOTALS = 2 };
    gg_table cases = {0}, backends = gg_table_of_backends(digest);
    if (digest->series.count <= FEW_CASES)
        cases = gg_table_of_cases(digest, FEW_CASES, false);
    if (cases.row_count && backends.row_count == 1)
        backends = (gg_table){0};
    put_table(out, digest->arena, cases);
    put_table(out, digest->arena, backends);
    int room = QUIET_LINES - height_of(cases) - height_of(backends) - BLANK_AND_TOTALS;
    put_lines(out, gg_describe_briefly(digest, digest->series.count <= SMALL_RUN, room), NULL);
}

static void write_text(FILE *file, const gg_digest *digest, gg_text_style style) {
    console out = {file, style.in_colour};
    put_failures(&out, digest, style.is_verbose);
    for (int i = 0; style.with_errors && i < digest->errors.count; i++)
        put_lines(&out, gg_describe_cause(digest, digest->errors.items[i]), red);
    if (style.is_verbose)
        put_table(&out, digest->arena, gg_table_of_backends(digest));
    if (style.is_verbose || (digest->causes.count && digest->series.count <= SMALL_RUN))
        put_details(&out, digest, style.is_verbose ? INT_MAX : REMARKS_SHOWN);
    else
        put_summary(&out, digest);
    put_lines(&out, gg_describe_fuzz(digest->arena, digest->run), NULL);
    put_lines(&out, gg_describe_changes(digest, style.is_verbose ? INT_MAX : CHANGES_SHOWN), bold);
    const char *totals = gg_describe_totals(digest);
    put(&out, gg_run_status_of(digest) == GG_RUN_PASSED ? green : red, totals, strlen(totals));
    gg_strings score = gg_describe_mutation(digest->arena, digest->run);
    fputs(score.count ? " with no fault planted\n\n" : "\n", file);
    put_lines(&out, score, gg_mutation_fails(digest->run) ? red : yellow);
}

char *gg_text_of(const gg_digest *digest, gg_text_style style) {
    char *text = NULL;
    size_t size;
    FILE *memory = open_memstream(&text, &size);
    if (memory)
        write_text(memory, digest, style);
    bool is_written = memory && fclose(memory) == 0;
    gg_arena_defer(digest->arena, free, text);
    return is_written ? text : gg_format(digest->arena, "%s\n", gg_describe_totals(digest));
}

void gg_console_report(FILE *stream, const json_t *run, bool is_verbose) {
    const char *no_colour = getenv("NO_COLOR");
    gg_arena arena = {0};
    gg_digest digest = gg_digest_of(&arena, run);
    gg_text_style style = {.in_colour = is_terminal(stream) && !(no_colour && *no_colour),
                           .is_verbose = is_verbose};
    for (char *rest = gg_text_of(&digest, style); rest && *rest;)
        fprintf(stream, "%s\n", gg_spell_for_log(&arena, strsep(&rest, "\n")));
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
    gg_strings lines = gg_describe_result(NULL, arena, result),
               remarks = gg_describe_result_remarks(arena, result);
    for (int i = 0; i < remarks.count; i++)
        gg_strings_add(arena, &lines, gg_format(arena, "  %s", remarks.items[i]));
    return gg_strings_join(arena, &lines, "\n");
}
