// The gradgate program: the table of commands.
#include "harness/cli/commands.h"

#include "core/base/file.h"
#include "core/base/machine.h"
#include "harness/cli/out_folder.h"
#include "harness/device/worker/worker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *name, *arguments, *summary;
    unsigned bit;
    gg_status (*run)(gg_options *options, int *exit_status);
} command;

static const command commands[] = {
    {"run", "[PATH...]", "judge backends; no PATH means the shipped cases", GG_RUN, gg_command_run},
    {"report", "RESULTS...", "merge results into one report in --out; compare with a baseline",
     GG_REPORT, gg_command_report},
    {"list", "[PATH...]", "print the names of cases, one a line", GG_LIST, gg_command_list},
    {"backends", "", "say of each backend whether it is available, or why not", GG_BACKENDS,
     gg_command_backends},
    {"calibrate", "[PATH...]", "write rules from measured noise, or for a backend's arithmetic",
     GG_CALIBRATE, gg_command_calibrate},
    {"shrink", "PATH", "cut a failing case down to a small recorded case in --out", GG_SHRINK,
     gg_command_shrink},
    {"fuzz", "", "search for faults with cases of its own, and shrink what fails", GG_FUZZ,
     gg_command_fuzz},
    {"mutate", "[PATH...]", "plant faults, and report how many these cases catch", GG_MUTATE,
     gg_command_mutate},
    {"export", "PATH", "write a case as a recorded case in --out", GG_EXPORT, gg_command_export},
};

static void describe_commands(FILE *stream) {
    fputs("gradgate judges the outputs and gradients of compute backends against float64.\n\n"
          "usage: gradgate COMMAND [OPTION...]\n\n",
          stream);
    for (const command *c = commands; c < commands + GG_COUNT(commands); c++)
        fprintf(stream, "  %-10s %-10s %s\n", c->name, c->arguments, c->summary);
    fputs("\nPATH is a YAML case file, a recorded case, an .onnx file, or a folder of them.\n"
          "`gradgate COMMAND --help` lists a command's options.\n"
          "Exit status: 0 all passed, 1 a failure, 2 bad input or nothing was judged.\n",
          stream);
}

static gg_status dispatch(gg_arena *arena, int count, char **words, int *exit_status) {
    gg_suggestion nearest = {.word = words[1]};
    const command *c = commands;
    for (; c < commands + GG_COUNT(commands) && !gg_equal(c->name, words[1]); c++)
        gg_suggestion_offer(&nearest, c->name);
    GG_REQUIRE(c < commands + GG_COUNT(commands), "unknown command '%s'%s", words[1],
               gg_suggestion_text(&nearest));
    gg_strings quoted = {0};
    for (int i = 0; i < count; i++)
        gg_strings_add(arena, &quoted, gg_shell_quote(arena, words[i]));
    gg_options options = {.arena = arena,
                          .command_line = gg_strings_join(arena, &quoted, " "),
                          .run.program = words[0]};
    gg_status status = gg_options_parse(&options, c->bit, count - 1, words + 1);
    if (status == GG_OK && options.help) {
        printf("usage: gradgate %s %s [OPTION...]\n%s\n\n", c->name, c->arguments, c->summary);
        gg_options_describe(stdout, c->bit);
    } else if (status == GG_OK) {
        status = c->run(&options, exit_status);
    }
    gg_saved_error error = gg_error_save(arena);
    if (status != GG_OK && !options.help && c->bit & (GG_RUN | GG_FUZZ | GG_MUTATE | GG_REPORT))
        gg_out_withdraw(&options, c->bit == GG_REPORT);
    gg_error_restore(error);
    return status;
}

// The write then fails, as on a full disk. Unlike SIG_IGN, a handler does not pass to workers.
static void catch_file_limit(int number) {
    (void)number;
}

// A reader that has gone did not want the rest.
static int unless_output_is_lost(int exit_status) {
    int failure = fflush(stdout) != 0 ? errno : 0;
    struct stat about;
    if (!ferror(stdout) || (fstat(STDOUT_FILENO, &about) == 0 && S_ISFIFO(about.st_mode)))
        return exit_status;
    fprintf(stderr, "gradgate: standard output: cannot be written%s%s\n", failure ? ": " : "",
            failure ? strerror(failure) : "");
    return GG_EXIT_ERROR;
}

static void end_for_want_of_memory(void) {
    fputs("gradgate: out of memory\n", stderr);
    _Exit(GG_EXIT_ERROR);
}

int main(int count, char **words) {
    gg_arena_on_exhaustion(end_for_want_of_memory);
    gg_tune_allocator();
    const char *first = count > 1 ? words[1] : NULL;
    if (gg_equal(first, "--worker")) {
        gg_worker_serve(NULL);
        return GG_EXIT_PASS;
    }
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = catch_file_limit}, NULL);
    gg_file_guard_inputs();
    if (gg_equal(first, "--version")) {
        puts("gradgate " GG_VERSION);
        return unless_output_is_lost(GG_EXIT_PASS);
    }
    if (!first || gg_equal(first, "--help") || gg_equal(first, "-h") || gg_equal(first, "help")) {
        describe_commands(first ? stdout : stderr);
        return unless_output_is_lost(first ? GG_EXIT_PASS : GG_EXIT_ERROR);
    }
    gg_arena arena = {0};
    int exit_status = GG_EXIT_PASS;
    if (dispatch(&arena, count, words, &exit_status) != GG_OK) {
        gg_complain(gg_error_message());
        exit_status = GG_EXIT_ERROR;
    }
    gg_arena_free(&arena);
    return unless_output_is_lost(exit_status);
}
