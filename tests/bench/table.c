#include "tests/bench/table.h"

#include "tests/bench/bench.h"

#include <string.h>

enum {
    MOST_ROWS = 256,
    MOST_SYSTEMS = 8,
    NAME_SIZE = 48
};

typedef struct figure {
    char system[NAME_SIZE];
    double value;
} figure;

typedef struct table_row {
    char name[NAME_SIZE];
    char unit[NAME_SIZE];
    char goal[2 * NAME_SIZE];
    figure figures[MOST_SYSTEMS];
    size_t figure_count;
} table_row;

static table_row rows[MOST_ROWS];
static size_t row_count;

static table_row *find_row(const char *name)
{
    for (size_t r = 0; r < row_count; r++) {
        if (strcmp(rows[r].name, name) == 0)
            return &rows[r];
    }
    return NULL;
}

static const figure *find_figure(const table_row *row, const char *system)
{
    for (size_t f = 0; row && f < row->figure_count; f++) {
        if (strcmp(row->figures[f].system, system) == 0)
            return &row->figures[f];
    }
    return NULL;
}

void bench_record(const char *row, const char *system, const char *unit, double value)
{
    table_row *found = find_row(row);
    if (!found) {
        BENCH_CHECK(row_count < MOST_ROWS, "too many rows");
        found = &rows[row_count++];
        snprintf(found->name, NAME_SIZE, "%s", row);
        snprintf(found->unit, NAME_SIZE, "%s", unit);
        fprintf(stderr, "measured %s\n", row);
    }
    BENCH_CHECK(found->figure_count < MOST_SYSTEMS, "too many systems in %s", row);
    figure *added = &found->figures[found->figure_count++];
    snprintf(added->system, NAME_SIZE, "%s", system);
    added->value = value;
}

void bench_goal_at_most(const char *row, double bound)
{
    table_row *found = find_row(row);
    const figure *ours = find_figure(found, "reel");
    if (ours)
        snprintf(found->goal, sizeof found->goal, "%s: at most %g",
                 ours->value <= bound ? "met" : "MISSED", bound);
}

void bench_goal_faster(const char *row, const char *peer, double times)
{
    table_row *found = find_row(row);
    const figure *ours = find_figure(found, "reel");
    const figure *theirs = find_figure(found, peer);
    if (ours && theirs) {
        const size_t used = strlen(found->goal);
        snprintf(found->goal + used, sizeof found->goal - used, "%s%s: %gx %s", used ? "; " : "",
                 ours->value * times <= theirs->value ? "met" : "MISSED", times, peer);
    }
}

size_t bench_row_count(void)
{
    return row_count;
}

static int decimals_for(double value)
{
    return value >= 100 ? 0 : value >= 10 ? 1 : value >= 0.1 || value == 0 ? 2 : 4;
}

/* Each peer's figure, and how many times ours that is. */
static void describe_peers(const table_row *row, char *text, size_t size)
{
    const figure *ours = find_figure(row, "reel");
    size_t used = 0;
    text[0] = '\0';
    for (const figure *peer = row->figures; peer < row->figures + row->figure_count; peer++) {
        if (peer == ours || used >= size)
            continue;
        used += (size_t)snprintf(text + used, size - used, "%s%s %.*f", used ? ", " : "",
                                 peer->system, decimals_for(peer->value), peer->value);
        if (ours && ours->value > 0 && used < size)
            used +=
                (size_t)snprintf(text + used, size - used, " (%.2fx)", peer->value / ours->value);
    }
}

void bench_print_table(FILE *out)
{
    static const char layout[] = "| %-26s | %-14s | %8s | %-42s | %s |\n";
    fprintf(out, layout, "workload", "unit", "reel", "peers (times ours)", "goal");
    fprintf(out, layout, "---", "---", "---:", "---", "---");
    for (const table_row *row = rows; row < rows + row_count; row++) {
        const figure *ours = find_figure(row, "reel");
        char value[NAME_SIZE] = "";
        char peers[MOST_SYSTEMS * NAME_SIZE];
        if (ours)
            snprintf(value, sizeof value, "%.*f", decimals_for(ours->value), ours->value);
        describe_peers(row, peers, sizeof peers);
        fprintf(out, layout, row->name, row->unit, value, peers, row->goal);
    }
}

void bench_print_csv(FILE *out)
{
    fputs("workload,system,unit,value\n", out);
    for (const table_row *row = rows; row < rows + row_count; row++) {
        for (const figure *at = row->figures; at < row->figures + row->figure_count; at++)
            fprintf(out, "%s,%s,%s,%.6g\n", row->name, at->system, row->unit, at->value);
    }
}
