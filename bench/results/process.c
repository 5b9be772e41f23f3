#include "results/process.h"

#ifdef _WIN32
#include <string.h>
#include <windows.h>

/* What CreateProcess takes at most. */
#define COMMAND_LINE_SIZE 32767

bool scratch_folder_create(char path[SCRATCH_PATH_SIZE], failure *why) {
    char parent[MAX_PATH + 1] = "";
    GetTempPathA(sizeof parent, parent);
    snprintf(path, SCRATCH_PATH_SIZE, "%scarom-bench-%lu-%lu", parent, GetCurrentProcessId(), GetTickCount());
    return CreateDirectoryA(path, NULL) || FAIL(why, "cannot make a folder in %s: error %lu", parent, GetLastError());
}

void scratch_folder_remove(const char *path) { RemoveDirectoryA(path); }

/* The C runtime splits the line again. It takes backslashes literally except before a quote, where each is doubled. */
static char *append_quoted(char *end, const char *argument) {
    *end++ = '"';
    for (size_t backslashes = 0;; argument++) {
        if (*argument == '"' || !*argument) {
            const size_t extra = backslashes + (*argument == '"');
            memset(end, '\\', extra);
            end += extra;
        }
        if (!*argument) break;
        backslashes = *argument == '\\' ? backslashes + 1 : 0;
        *end++ = *argument;
    }
    *end++ = '"';
    *end++ = ' ';
    return end;
}

static HANDLE open_inherited(const char *path, DWORD disposition) {
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    return CreateFileA(path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, disposition, 0, NULL);
}

bool process_run(const char *const *arguments, const char *log, int *exit_status, failure *why) {
    char line[COMMAND_LINE_SIZE] = "";
    for (char *end = line; *arguments; end = append_quoted(end, *arguments++))
        if (2 * strlen(*arguments) + 4 > (size_t)(line + sizeof line - end))
            return FAIL(why, "its command line is too long");

    STARTUPINFOA startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdOutput = open_inherited("NUL", OPEN_EXISTING),
                            .hStdError = open_inherited(log, CREATE_ALWAYS)};
    PROCESS_INFORMATION child;
    const bool started = CreateProcessA(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child);
    const DWORD error = GetLastError();
    CloseHandle(startup.hStdOutput);
    CloseHandle(startup.hStdError);
    if (!started) return FAIL(why, "cannot run it: error %lu", error);

    DWORD status = 0;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hProcess);
    CloseHandle(child.hThread);
    *exit_status = (int)status;
    return true;
}

#else
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

bool scratch_folder_create(char path[SCRATCH_PATH_SIZE], failure *why) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/tmp";
    snprintf(path, SCRATCH_PATH_SIZE, "%s/carom-bench-XXXXXX", parent);
    return mkdtemp(path) || FAIL(why, "cannot make a folder in %s: %s", parent, strerror(errno));
}

void scratch_folder_remove(const char *path) { rmdir(path); }

/* Returns 0 or an errno. */
static int start(const char *const *arguments, const char *log, pid_t *child) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) return error;
    error = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (!error)
        error = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (!error) error = posix_spawnp(child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bool process_run(const char *const *arguments, const char *log, int *exit_status, failure *why) {
    pid_t child = 0;
    const int error = start(arguments, log, &child);
    if (error) return FAIL(why, "cannot run it: %s", strerror(error));
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR) return FAIL(why, "cannot wait for it: %s", strerror(errno));
    if (WIFSIGNALED(status))
        return FAIL(why, "killed by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    *exit_status = WEXITSTATUS(status);
    return true;
}
#endif
