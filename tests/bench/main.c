/* Runs the rows that the command line asks for, prints their table and writes bench.csv. */
#include "tests/bench/bench.h"
#include "tests/bench/table.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_SOURCES = 128
};

typedef struct row_source {
    void (*rows)(void);
    const char *file;
    int line;
} row_source;

static row_source sources[MOST_SOURCES];
static size_t source_count;
static const char *patterns = "*";
static const char *files;

void bench_register(void (*rows)(void), const char *file, int line)
{
    BENCH_CHECK(source_count < MOST_SOURCES, "too many sources of rows");
    sources[source_count++] = (row_source){rows, file, line};
}

bool bench_wanted(const char *row)
{
    for (const char *at = patterns; *at; at += strspn(at, " ")) {
        char pattern[128];
        const size_t length = strcspn(at, " ");
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, at);
        if (fnmatch(pattern, row, 0) == 0)
            return true;
        at += length;
    }
    return false;
}

const char *bench_files(void)
{
    return files;
}

static int compare_sources(const void *a, const void *b)
{
    const row_source *left = a;
    const row_source *right = b;
    const int by_file = strcmp(left->file, right->file);
    return by_file ? by_file : left->line - right->line;
}

static void print_processor(void)
{
    FILE *info = fopen("/proc/cpuinfo", "r");
    char line[256];
    while (info && fgets(line, sizeof line, info)) {
        if (strncmp(line, "model name", strlen("model name")) == 0 && strchr(line, ':')) {
            printf("Processor%s", strchr(line, ':'));
            break;
        }
    }
    if (info)
        fclose(info);
}

int main(int argc, char **argv)
{
    if (argc > 3 || (argc > 1 && argv[1][0] == '-')) {
        fprintf(stderr, "usage: %s ['PATTERN...' [FOLDER]]\n", argv[0]);
        return 2;
    }
    patterns = argc > 1 && *argv[1] ? argv[1] : patterns;
    files = argc > 2 && *argv[2] ? argv[2] : NULL;

    qsort(sources, source_count, sizeof *sources, compare_sources);
    for (size_t s = 0; s < source_count; s++)
        sources[s].rows();
    BENCH_CHECK(bench_row_count() > 0, "no row matches '%s'", patterns);

    printf("\nlibreel %s, compiled by %s\n", reel_version(), __VERSION__);
    print_processor();
    putchar('\n');
    bench_print_table(stdout);

    FILE *csv = fopen("bench.csv", "w");
    BENCH_CHECK(csv, "cannot create bench.csv");
    bench_print_csv(csv);
    BENCH_CHECK(fclose(csv) == 0, "cannot write bench.csv");
    return 0;
}
