// The exec protocol: a line to the program for each call of the ABI, and a line back.
#include "protocol.h"

#include "files.h"
#include "process.h"
#include "reply.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// A line of the greeting: an operator's name or *, a space, and its arithmetic.
typedef struct declaration {
    struct declaration *earlier;
    char line[];
} declaration;

typedef struct {
    gg_process process;
    char label[256], version[256], device[256];
    declaration *declared; // the last
    unsigned sessions;
    int ready, recovers, takes_paths;
} program;

// The operators that the greeting named. The slot that lists them is given no instance.
static char operators[512][64];
static int32_t operator_count;

typedef struct {
    char folder[PATH_MAX + 16];
    int has_gradients;
} prepared;

static void die_alike(int status) {
    if (WIFSIGNALED(status)) {
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
}

// Once the program is at work, the worker ends as the program did. So the case is a `crash` with
// the program's last output, and the next case starts both afresh.
static gg_backend_status on_end(program *p, gg_backend_error *error) {
    int status = gg_process_reap(&p->process);
    if (!p->ready)
        return gg_report(error, GG_BACKEND_UNAVAILABLE, "%s ended with %s %d before it was ready",
                         p->label, WIFSIGNALED(status) ? "signal" : "exit status",
                         WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    gg_process_stop(&p->process);
    die_alike(status);
    _exit(WEXITSTATUS(status));
}

static gg_backend_status declare(program *p, const char *line, gg_backend_error *error) {
    const char *space = strchr(line, ' ');
    if (!space || space == line || !space[1] || strchr("[{", line[0]))
        return gg_report(error, GG_BACKEND_FAILED,
                         "%s said 'arithmetic %.200s'; that word is followed by an operator or *, "
                         "and then by a declaration",
                         p->label, line);
    declaration *d = malloc(sizeof *d + strlen(line) + 1);
    if (!d)
        return gg_report(error, GG_BACKEND_FAILED, "out of memory");
    d->earlier = p->declared;
    memcpy(d->line, line, strlen(line) + 1);
    p->declared = d;
    return GG_BACKEND_OK;
}

// A line that names the operator comes before one for all.
static const char *arithmetic(void *instance, const gg_backend_node *node) {
    const char *names[] = {node->op_type, "*"}, *text = NULL;
    for (int i = 0; i < 2; i++)
        for (const declaration *d = ((program *)instance)->declared; d && !text; d = d->earlier)
            text = gg_reply_after(d->line, names[i]);
    return text;
}

static void add_operator(const char *name) {
    if (operator_count < (int32_t)(sizeof operators / sizeof *operators))
        snprintf(operators[operator_count++], sizeof *operators, "%.63s", name);
}

const char *gg_exec_list(const char *topic, int32_t index) {
    return strcmp(topic, "operators") == 0 && index < operator_count ? operators[index] : NULL;
}

// The rest of the line is left in `error`, even after "ok".
static gg_backend_status await_reply(program *p, gg_backend_error *error) {
    char line[2 * sizeof error->text];
    while (gg_process_receive(&p->process, line, sizeof line)) {
        const char *text;
        gg_reply reply = gg_reply_parse(line, &text);
        if (reply <= GG_REPLY_UNAVAILABLE)
            return gg_report(error, (gg_backend_status)reply, "%s", text);
        if (!p->ready && reply == GG_REPLY_VERSION) {
            snprintf(p->version, sizeof p->version, "%.255s", text);
        } else if (!p->ready && reply == GG_REPLY_DEVICE) {
            snprintf(p->device, sizeof p->device, "%.255s", text);
        } else if (!p->ready && reply == GG_REPLY_ARITHMETIC) {
            GG_PASS_UP(declare(p, text, error));
        } else if (!p->ready && reply == GG_REPLY_OPERATOR) {
            add_operator(text);
        } else if (!p->ready && reply == GG_REPLY_RECOVERS) {
            p->recovers = 1;
        } else if (!p->ready && reply == GG_REPLY_EXTERNAL_DATA) {
            p->takes_paths = 1;
        } else {
            // The next line could be taken for the answer to a later request.
            gg_report(error, GG_BACKEND_FAILED,
                      "%s replied '%.200s'; a reply starts with ok, error, unsupported or "
                      "unavailable",
                      p->label, line);
            if (!p->ready)
                return GG_BACKEND_FAILED;
            fprintf(stderr, "%s\n", error->text);
            gg_process_stop(&p->process);
            _exit(EXIT_FAILURE);
        }
    }
    return on_end(p, error);
}

gg_backend_status gg_exec_request(void *instance, const char *verb, const char *rest,
                                  gg_backend_error *error) {
    program *p = instance;
    gg_process_send(&p->process, verb, rest);
    return await_reply(p, error);
}

void gg_exec_stop(void *instance) {
    program *p = instance;
    int status = gg_process_stop(&p->process);
    if (p->ready)
        die_alike(status);
    for (declaration *d; (d = p->declared); free(d))
        p->declared = d->earlier;
    free(p);
}

gg_backend_status gg_exec_start(const char *const *arguments, const char *label, int threads,
                                void **instance, gg_backend_info *info, gg_backend_error *error) {
    program *p = calloc(1, sizeof *p);
    if (!p)
        return gg_report(error, GG_BACKEND_FAILED, "out of memory");
    operator_count = 0;
    snprintf(p->label, sizeof p->label, "'%.250s'", label);
    gg_backend_status status = gg_process_start(&p->process, arguments, threads, error);
    if (status == GG_BACKEND_OK)
        status = await_reply(p, error);
    if (status != GG_BACKEND_OK) {
        gg_exec_stop(p);
        return status;
    }
    p->ready = 1;
    *instance = p;
    info->version = p->version;
    info->device = p->device;
    info->recovers = p->recovers;
    info->takes_paths = p->takes_paths;
    return GG_BACKEND_OK;
}

static void discard(prepared *session) {
    gg_remove_folder(session->folder);
    free(session);
}

static gg_backend_status prepare(void *instance, const gg_backend_model *model, void **session,
                                 gg_backend_error *error) {
    program *p = instance;
    prepared *s = calloc(1, sizeof *s);
    if (!s)
        return gg_report(error, GG_BACKEND_FAILED, "out of memory");
    snprintf(s->folder, sizeof s->folder, "%s/%u", p->process.folder, p->sessions++);
    gg_backend_status status =
        mkdir(s->folder, 0700) == 0
            ? gg_write_model(s->folder, model, error)
            : gg_report(error, GG_BACKEND_FAILED, "cannot make %s: %s", s->folder, strerror(errno));
    if (status == GG_BACKEND_OK)
        status = gg_exec_request(p, "prepare", s->folder, error);
    if (status != GG_BACKEND_OK) {
        discard(s);
        return status;
    }
    s->has_gradients = gg_reply_after(error->text, "gradients") != NULL;
    *session = s;
    return GG_BACKEND_OK;
}

static int32_t has_gradients(void *instance, void *session) {
    (void)instance;
    return ((prepared *)session)->has_gradients;
}

static gg_backend_status compute(program *p, const char *verb, const char *folder,
                                 const char *result_stem, gg_backend_run *run) {
    for (int32_t i = 0; i < run->input_count; i++)
        GG_PASS_UP(
            gg_write_tensor(folder, "input", i, run->input_names[i], run->inputs[i], run->error));
    // An earlier call that failed may have left some.
    for (int32_t i = 0; i < run->result_count; i++)
        gg_remove_tensor(folder, result_stem, i);
    GG_PASS_UP(gg_exec_request(p, verb, folder, run->error));
    for (int32_t i = 0; i < run->result_count; i++)
        GG_PASS_UP(gg_read_result(folder, result_stem, i, run));
    return GG_BACKEND_OK;
}

static gg_backend_status run_model(void *instance, void *session, gg_backend_run *run) {
    return compute(instance, "run", ((prepared *)session)->folder, "output", run);
}

static gg_backend_status gradients(void *instance, void *session, gg_backend_run *run) {
    const char *folder = ((prepared *)session)->folder;
    for (int32_t i = 0; i < run->cotangent_count; i++)
        if (run->cotangents[i])
            GG_PASS_UP(
                gg_write_tensor(folder, "output_grad", i, NULL, run->cotangents[i], run->error));
        else
            gg_remove_tensor(folder, "output_grad", i);
    // An earlier call may have wanted more.
    for (int32_t i = run->result_count; gg_remove_tensor(folder, "wanted", i); i++)
        continue;
    for (int32_t i = 0; i < run->result_count; i++)
        GG_PASS_UP(gg_write_tensor(folder, "wanted", i, run->result_names[i], NULL, run->error));
    return compute(instance, "gradients", folder, "grad", run);
}

static void release_session(void *instance, void *session) {
    gg_backend_error ignored;
    gg_exec_request(instance, "release", ((prepared *)session)->folder, &ignored);
    discard(session);
}

const gg_backend *gg_exec_table(const char *name, gg_exec_create *create) {
    static gg_backend table = {.abi = GG_BACKEND_ABI,
                               .size = sizeof table,
                               .destroy = gg_exec_stop,
                               .list = gg_exec_list,
                               .prepare = prepare,
                               .run = run_model,
                               .gradients = gradients,
                               .has_gradients = has_gradients,
                               .release_session = release_session,
                               .arithmetic = arithmetic};
    table.name = name;
    table.create = create;
    return &table;
}
