// summary.md, sized for a comment on a pull request. Users' texts appear only as code, where they
// cannot make markup, links or mentions.
#include "reports/writers.h"

#include "reports/changes.h"
#include "reports/describe.h"
#include "reports/fuzz.h"
#include "reports/spell.h"
#include "reports/table.h"

#include <string.h>
#include <sys/param.h>

// GitHub refuses a comment of over 65,536 characters.
enum {
    CAUSES_LISTED = 12, // of each kind
    CHANGES_LISTED = 20,
    CAUSES_SHOWN = 4,
    REMARKS_SHOWN = 8,
    WIDEST_LINE = 1000,
    BLOCK_BYTES = 5000
};

static void put_code_cell(FILE *file, gg_arena *arena, const char *text) {
    size_t longest = 0;
    for (const char *c = text; *c; c++)
        longest = MAX(longest, strspn(c, "`"));
    char *fence = memset(GG_NEW(arena, char, (int64_t)longest + 2), '`', longest + 1);
    const char *padding = longest ? " " : "";
    fprintf(file, "%s%s", fence, padding);
    for (; *text; text++)
        fprintf(file, "%s%c", *text == '|' ? "\\" : "", *text);
    fprintf(file, "%s%s", padding, fence);
}

static void put_table(FILE *file, gg_arena *arena, gg_table table) {
    if (!table.row_count)
        return;
    fputc('\n', file);
    for (int i = 0; i < table.column_count; i++)
        fprintf(file, "| %s ", table.columns[i].heading);
    fputs("|\n", file);
    for (int i = 0; i < table.column_count; i++)
        fputs(table.columns[i].is_number ? "|--:" : "|---", file);
    fputs("|\n", file);
    for (int row = 0; row < table.row_count; row++) {
        for (int i = 0; i < table.column_count; i++) {
            const char *cell = table.columns[i].cells[row];
            fputs("| ", file);
            if (table.columns[i].is_number || !*cell)
                gg_write_markup_text(file, cell);
            else
                put_code_cell(file, arena, cell);
            fputc(' ', file);
        }
        fputs("|\n", file);
    }
}

// No line can close the fence: each starts with a label, or is indented too far.
static void put_block(FILE *file, gg_arena *arena, gg_strings lines) {
    fputs("\n```text\n", file);
    int shown = 0;
    for (int bytes = 0; shown < lines.count && bytes < BLOCK_BYTES; shown++)
        bytes += fprintf(file, "%s\n", gg_spell_clipped(arena, lines.items[shown], WIDEST_LINE));
    if (shown < lines.count)
        fprintf(file, "and %s in the report\n",
                gg_spell_amount(arena, lines.count - shown, "more line"));
    fputs("```\n", file);
}

static void put_causes(FILE *file, const gg_digest *digest, const gg_bundles *causes) {
    gg_arena *arena = digest->arena;
    for (int i = 0; i < causes->count && i < CAUSES_SHOWN; i++)
        put_block(file, arena, gg_describe_cause(digest, causes->items[i]));
    if (causes->count > CAUSES_SHOWN)
        fprintf(file, "\n`index.html` describes %s more.\n",
                gg_spell_count(arena, causes->count - CAUSES_SHOWN));
}

gg_status gg_write_markdown(FILE *file, const void *context) {
    const gg_digest *digest = context;
    gg_arena *arena = digest->arena;
    fprintf(file, "## gradgate: %s\n\n%s.\n", gg_run_status_name(gg_run_status_of(digest)),
            gg_describe_totals(digest));
    put_table(file, arena, gg_table_of_causes(digest, CAUSES_LISTED));
    put_table(file, arena, gg_table_of_backends(digest));
    gg_strings search = gg_describe_fuzz(arena, digest->run);
    if (search.count)
        put_block(file, arena, search);
    gg_strings changes = gg_describe_changes(digest, CHANGES_LISTED);
    if (changes.count) {
        fputs("\n### Changes\n", file);
        put_block(file, arena, changes);
    }
    gg_strings score = gg_describe_mutation(arena, digest->run);
    if (score.count) {
        fprintf(file, "\n### Planted faults\n\n`%s`\n", score.items[--score.count]);
        if (score.count)
            put_block(file, arena, score);
    }
    if (digest->causes.count)
        fprintf(file, "\n### Failures\n%s%s%s", *gg_describe_scale(digest) ? "\n" : "",
                gg_describe_scale(digest), *gg_describe_scale(digest) ? "\n" : "");
    put_causes(file, digest, &digest->causes);
    if (digest->errors.count)
        fputs("\n### Errors\n", file);
    put_causes(file, digest, &digest->errors);
    gg_strings remarks = gg_describe_remarks(digest, REMARKS_SHOWN);
    if (remarks.count) {
        fputs("\n### Warnings and notes\n", file);
        put_block(file, arena, remarks);
    }
    return GG_OK;
}
