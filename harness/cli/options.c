// The table of options, from which parsing, --help and the commands in a report all come.
#include "harness/cli/commands.h"

#include <getopt.h>
#include <stddef.h>
#include <string.h>

typedef enum { FLAG, TEXT, TEXTS, COUNT, NUMBER, SECONDS } value_kind;

enum {
    JUDGING = GG_RUN | GG_CALIBRATE | GG_SHRINK | GG_MUTATE | GG_FUZZ,
    LOADING = JUDGING | GG_EXPORT,
    SELECTING = (LOADING | GG_LIST) & ~GG_FUZZ,
    GATING = GG_RUN | GG_FUZZ,
    EVERY = SELECTING | GG_FUZZ | GG_BACKENDS | GG_REPORT,
    REPEATED = 1 << 16, // it can change a verdict
};

enum { FUZZ_TIMEOUT = 60 }; // seconds; its cases are small

typedef struct {
    const char *name;
    char letter;
    const char *value;
    value_kind kind;
    size_t field;
    unsigned commands;
    const char *help;
} option_row;

#define AT(field) offsetof(gg_options, field)
static const option_row rows[] = {
    {"backend", 'b', "NAME[:key=value,...]", TEXTS, AT(selection.backends), JUDGING | GG_BACKENDS,
     "a backend, or the path of a .so; repeatable"},
    {"case", 'k', "GLOB", TEXTS, AT(selection.globs), SELECTING,
     "only cases whose name matches; repeatable"},
    {"op", 0, "NAME", TEXTS, AT(selection.operators), SELECTING,
     "only cases that hold this operator; repeatable"},
    {"op", 0, "GLOB", TEXTS, AT(selection.operators), GG_FUZZ,
     "only this operator, or graphs that hold it; repeatable"},
    {"graphs", 0, NULL, FLAG, AT(search.graphs), GG_FUZZ, "small graphs, in place of single nodes"},
    {"cases", 0, "N", COUNT, AT(search.cases), GG_FUZZ,
     "stop after N cases, of all shards together; default 5000"},
    {"seconds", 0, "SECONDS", SECONDS, AT(search.seconds), GG_FUZZ,
     "stop after this time; shrinking comes on top"},
    {"keep", 0, NULL, FLAG, AT(search.keep), GG_FUZZ, "write every case, not only those that fail"},
    {"large", 0, NULL, FLAG, AT(selection.large), SELECTING,
     "add the shipped cases of large sizes"},
    {"fail-fast", 0, NULL, FLAG, AT(fail_fast), GATING, "stop at the first failure"},
    {"dtype", 0, "TYPE", TEXTS, AT(selection.dtypes), LOADING,
     "float64, float32, float16 or bfloat16; repeatable"},
    {"seed", 0, "N", NUMBER, AT(selection.seed), LOADING & ~GG_FUZZ, "replace each case's seed"},
    {"seed", 0, "N", NUMBER, AT(selection.seed), GG_FUZZ, "which cases are drawn; default 0"},
    {"seeds", 0, "N", COUNT, AT(selection.seeds), GG_RUN | GG_MUTATE | GG_CALIBRATE,
     "run N seeds from there"},
    {"dim", 0, "NAME=N", TEXTS, AT(dims), SELECTING | REPEATED,
     "the size of a symbolic dimension; repeatable"},
    {"tolerances", 0, "PATH", TEXTS, AT(selection.tolerances), JUDGING | REPEATED,
     "more rules, from a file or a folder; repeatable"},
    {"rtol", 0, "X", TEXT, AT(selection.rtol), GATING | GG_MUTATE | GG_SHRINK | REPEATED,
     "a last rule for every tensor"},
    {"atol", 0, "X", TEXT, AT(selection.atol), GATING | GG_MUTATE | GG_SHRINK | REPEATED,
     "the same"},
    {"no-shipped-tolerances", 0, NULL, FLAG, AT(selection.no_shipped_tolerances),
     JUDGING | REPEATED, "leave out the rules that come with gradgate"},
    {"no-reuse", 0, NULL, FLAG, AT(run.no_reuse), GATING | REPEATED,
     "give the backend only the case's own inputs: no empty batch or other data in between"},
    {"no-node-checks", 0, NULL, FLAG, AT(run.no_node_checks), GATING | GG_MUTATE | REPEATED,
     "compare end to end only"},
    {"sample", 0, "N", COUNT, AT(run.sample), GATING | GG_MUTATE | REPEATED,
     "for large models: check each node on about N elements, and nothing end to end"},
    {"no-grad", 0, NULL, FLAG, AT(run.no_grad), LOADING | REPEATED, "forward only"},
    {"expect", 0, "FILE", TEXTS, AT(selection.expect), GATING, "known failures; repeatable"},
    {"write-expect", 0, "FILE", TEXT, AT(write_expect), GATING,
     "bring such a file up to date with this run"},
    {"no-fallback", 0, NULL, FLAG, AT(run.no_fallback), GATING | REPEATED,
     "a fallback, an unsupported case or an unjudged tensor fails"},
    {"require-backward", 0, "GLOB", TEXTS, AT(run.require_backward), GATING | REPEATED,
     "these operators must use the backend's own backward"},
    {"deterministic", 0, NULL, FLAG, AT(run.deterministic), GATING | REPEATED,
     "run twice and demand the same bits"},
    {"finite-differences", 0, NULL, FLAG, AT(run.finite_differences), GATING | REPEATED,
     "also prove the reference's gradients"},
    {"jobs", 'j', "N", COUNT, AT(selection.jobs), GATING | GG_MUTATE | GG_CALIBRATE,
     "cases at a time, each with its workers; default: as processors and memory allow"},
    {"threads", 0, "N", COUNT, AT(selection.threads), JUDGING | REPEATED,
     "threads in each worker, and for the reference; default 1"},
    {"shard", 0, "I/N|auto", TEXT, AT(shard), GATING,
     "only part I of N; auto asks mpirun, Slurm or the CI server"},
    {"baseline", 0, "FILE", TEXT, AT(baseline), GG_REPORT,
     "fail only on what got worse since these results"},
    {"timeout", 0, "SECONDS", SECONDS, AT(run.timeout), JUDGING | REPEATED,
     "of the backend's time, for each case; default 300, or 60 in fuzz"},
    {"out", 0, "PATH", TEXT, AT(out), LOADING | GG_REPORT, "where to write"},
    {"dump", 0, "DIR", TEXT, AT(run.dump), GATING, "every input and every compared tensor as .npy"},
    {"resume", 0, "PATH", TEXT, AT(run.resume), GG_RUN | REPEATED,
     "go on training from a checkpoint, or from an earlier --out"},
    {"arithmetic", 0, NULL, FLAG, AT(arithmetic), GG_CALIBRATE,
     "write the known arithmetic under which each operator passes"},
    {"gradient-graph", 0, NULL, FLAG, AT(gradient_graph), GG_EXPORT,
     "write one ONNX model whose outputs are the gradients"},
    {"training", 0, NULL, FLAG, AT(training), GG_EXPORT,
     "write training, eval and optimizer models, and a checkpoint"},
    {"inference", 0, NULL, FLAG, AT(inference), GG_EXPORT, "write the forward model"},
    {"checkpoint", 0, "PATH", TEXT, AT(checkpoint), GG_EXPORT, "the state that either starts from"},
    {"output", 0, "NAME", TEXTS, AT(outputs), GG_EXPORT,
     "a tensor that the forward model gives; repeatable"},
    {"min-score", 0, "X", TEXT, AT(min_score), GG_MUTATE,
     "fail below this score: from 0 to 1, or a percentage with %"},
    {"fault", 0, "GLOB", TEXTS, AT(faults), GG_MUTATE,
     "only these faults; `scaled` is the one in each node; repeatable"},
    {"plant", 0, "PHASE:FACTOR:NODE", TEXT, AT(plant), GG_RUN | REPEATED,
     "multiply that node's results, as `mutate -b` does"},
    {"ops", 0, NULL, FLAG, AT(list_operators), GG_BACKENDS, "add each backend's operators"},
    {"faults", 0, NULL, FLAG, AT(list_faults), GG_BACKENDS,
     "list the faults that -b faulty:fault=NAME plants"},
    {"verbose", 'v', NULL, FLAG, AT(verbose), GATING | GG_MUTATE | GG_REPORT,
     "every cause of failure, every remark, and the size of the errors"},
    {"help", 'h', NULL, FLAG, AT(help), EVERY, "show this text"},
};

void gg_options_describe(FILE *stream, unsigned command) {
    for (const option_row *row = rows; row < rows + GG_COUNT(rows); row++) {
        if (!(row->commands & command))
            continue;
        int width =
            row->letter ? fprintf(stream, "  -%c, ", row->letter) : fprintf(stream, "      ");
        width += fprintf(stream, "--%s %s", row->name, row->value ? row->value : "");
        fprintf(stream, "%*s%s\n", width < 38 ? 38 - width : 1, "", row->help);
    }
}

static gg_status store(gg_options *options, const option_row *row, const char *text) {
    void *field = (char *)options + row->field;
    if (row->kind == FLAG)
        *(bool *)field = true;
    else if (row->kind == TEXTS)
        gg_strings_add(options->arena, field, text);
    else if (row->kind == TEXT)
        *(const char **)field = text;
    GG_REQUIRE(!text || text[0], "--%s needs a value", row->name);
    GG_REQUIRE(row->kind != SECONDS || (gg_parse_real(text, field) && *(double *)field > 0),
               "--%s takes a positive number of seconds, not '%s'", row->name, text);
    GG_REQUIRE(row->kind != NUMBER || (gg_parse_integer(text, field) && *(int64_t *)field >= 0),
               "--%s takes an integer from 0 to 2^63 - 1, not '%s'", row->name, text);
    GG_REQUIRE(row->kind != COUNT || (gg_parse_integer(text, field) && *(int64_t *)field >= 1 &&
                                      *(int64_t *)field <= 1000000),
               "--%s takes an integer from 1 to 1000000, not '%s'", row->name, text);
    if (row->commands & REPEATED) {
        gg_strings_add(options->arena, &options->run.repeated,
                       gg_format(options->arena, "--%s", row->name));
        if (text)
            gg_strings_add(options->arena, &options->run.repeated,
                           gg_shell_quote(options->arena, text));
    }
    return GG_OK;
}

static gg_status refuse(gg_arena *arena, unsigned command, const char *word) {
    gg_suggestion nearest = {.word = gg_format(arena, "%.*s", (int)strcspn(word, "="), word)};
    for (const option_row *row = rows; row < rows + GG_COUNT(rows); row++)
        if (row->commands & command)
            gg_suggestion_offer(&nearest, gg_format(arena, "--%s", row->name));
    return GG_FAIL(GG_INVALID, "unknown option '%s'%s", word, gg_suggestion_text(&nearest));
}

static gg_status read_dims(gg_options *options) {
    for (int i = 0; i < options->dims.count; i++) {
        const char *text = options->dims.items[i], *equals = strrchr(text, '=');
        int64_t size;
        GG_REQUIRE(equals && equals > text && gg_parse_integer(equals + 1, &size),
                   "--dim takes NAME=N, not '%s'", text);
        gg_dims_set(options->arena, &options->run.dims,
                    gg_format(options->arena, "%.*s", (int)(equals - text), text), size);
    }
    return GG_OK;
}

static gg_status read_planted(gg_options *options) {
    gg_planted *planted = &options->run.planted;
    char *rest = gg_format(options->arena, "%s", options->plant);
    const char *phase = strsep(&rest, ":"), *factor = strsep(&rest, ":");
    planted->phase = gg_equal(phase, "backward") ? GG_PHASE_BACKWARD : GG_PHASE_FORWARD;
    planted->node = rest;
    GG_REQUIRE(rest && gg_equal(phase, gg_phase_name(planted->phase)) &&
                   gg_parse_real(factor, &planted->factor),
               "--plant takes forward:FACTOR:NODE or backward:FACTOR:NODE, not '%s'",
               options->plant);
    return GG_OK;
}

enum { FIRST_CODE = 256 };

static gg_status take_option(gg_options *options, unsigned command, int code, const char *word) {
    GG_REQUIRE(code != ':', "%s needs a value", word);
    if (code == '?')
        return refuse(options->arena, command, word);
    if (code == 1)
        gg_strings_add(options->arena, &options->selection.paths, optarg);
    for (int i = 0; i < GG_COUNT(rows); i++)
        if (code == FIRST_CODE + i || code == rows[i].letter)
            GG_TRY(store(options, &rows[i], rows[i].value ? optarg : NULL));
    return GG_OK;
}

gg_status gg_options_parse(gg_options *options, unsigned command, int count, char **words) {
    struct option known[GG_COUNT(rows) + 1] = {{0}}, *next = known;
    const char *letters = "-:";
    for (int i = 0; i < GG_COUNT(rows); i++) {
        if (!(rows[i].commands & command))
            continue;
        *next++ = (struct option){.name = rows[i].name,
                                  .has_arg = rows[i].value ? required_argument : no_argument,
                                  .val = FIRST_CODE + i};
        if (rows[i].letter)
            letters = gg_format(options->arena, "%s%c%s", letters, rows[i].letter,
                                rows[i].value ? ":" : "");
    }
    options->selection.seed = options->selection.seeds = -1;
    options->selection.threads = 1;
    options->run.timeout = command == GG_FUZZ ? FUZZ_TIMEOUT : GG_DEFAULT_TIMEOUT;
    // It reads on after a mistake, since even then --out must be known.
    gg_saved_error first = {0};
    gg_status status = GG_OK;
    for (int code, at = 1; (code = getopt_long(count, words, letters, known, NULL)) != -1;
         at = optind) {
        gg_status own = take_option(options, command, code, words[at]);
        if (status == GG_OK && (status = own) != GG_OK)
            first = gg_error_save(options->arena);
    }
    while (optind < count)
        gg_strings_add(options->arena, &options->selection.paths, words[optind++]);
    if (status != GG_OK) {
        gg_error_restore(first);
        return status;
    }
    GG_REQUIRE(!options->run.sample || !options->run.no_node_checks,
               "--sample has only node checks, so with --no-node-checks nothing would be judged");
    if (options->plant)
        GG_TRY(read_planted(options));
    return read_dims(options);
}

gg_plan gg_options_plan(gg_options *options) {
    return (gg_plan){
        .arena = options->arena, .selection = &options->selection, .options = &options->run};
}

void gg_plan_complain(gg_plan *plan) {
    while (plan->warnings_told < plan->warnings.count)
        gg_complain(
            gg_format(plan->arena, "warning: %s", plan->warnings.items[plan->warnings_told++]));
}

gg_status gg_options_cases(gg_options *options, gg_plan *plan) {
    *plan = gg_options_plan(options);
    gg_status status = gg_plan_cases(plan);
    gg_plan_complain(plan);
    return status;
}

gg_status gg_options_jobs(gg_plan *plan, bool with_cuda) {
    gg_status status = gg_plan_jobs(plan, with_cuda);
    gg_plan_complain(plan);
    return status;
}

void gg_options_finish(gg_plan *plan) {
    gg_plan_finish(plan);
    gg_plan_complain(plan);
}
