#include "model/sandbox.h"

#include <ftw.h>
#include <limits.h>
#include <locale.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

static char folder[PATH_MAX];

int sandbox_enter(void **state)
{
    (void)state;
    vmaf_log_set_thread_level(VMAF_LOG_LEVEL_NONE);
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof(folder), "%s/vmaf-test-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int sandbox_leave(void **state)
{
    (void)state;
    setlocale(LC_ALL, "C");
    return chdir("/") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) ? -1 : 0;
}

void sandbox_write(const char *path, const char *text)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char parent[PATH_MAX];
        snprintf(parent, sizeof(parent), "%.*s", (int)(slash - path), path);
        mkdir(parent, 0777);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

const char *sandbox_read(const char *path)
{
    static char text[8192];
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
    fclose(file);
    return text;
}

void sandbox_use_decimal_comma(void)
{
    sandbox_write("source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\n"
                            "END LC_NUMERIC\n");
    char *command[] = {"localedef", "-c", "--quiet", "-i", "source", "./comma", NULL};
    pid_t child;
    if (!posix_spawnp(&child, command[0], NULL, NULL, command, environ))
        waitpid(child, NULL, 0);

    setenv("LOCPATH", folder, 1);
    if (!setlocale(LC_NUMERIC, "comma")) {
        print_message("# localedef could not make a locale (Debian: locales)\n");
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, ",");
}
