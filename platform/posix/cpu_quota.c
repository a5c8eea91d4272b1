/* A container's CPU quota, from version 1 or 2 of Linux's control groups. More threads than that
 * would use up each period's time early, and then all be stopped until the next. */
#include "platform/process.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROOM = 1024, /* For a path or a line. The scanf formats below leave one for the terminator. */
    UNLIMITED = 0
};

static FILE *open_in(const char *folder, const char *name)
{
    char path[4 * ROOM];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, "re");
}

/* The file's first or second number. "max", -1 and a missing file all give UNLIMITED. */
static long long read_number(const char *folder, const char *name, bool second)
{
    char line[64] = "";
    FILE *file = open_in(folder, name);
    if (!file)
        return UNLIMITED;
    const bool has_line = fgets(line, sizeof line, file) != NULL;
    (void)fclose(file);
    const long long number = strtoll(line + (second ? strcspn(line, " ") : 0), NULL, 10);
    return has_line && number > 0 ? number : UNLIMITED;
}

static uint32_t quota_of_group(const char *folder, bool is_v2)
{
    const long long quota = read_number(folder, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", false);
    const long long period = read_number(folder, is_v2 ? "cpu.max" : "cpu.cfs_period_us", is_v2);
    if (quota == UNLIMITED || period == UNLIMITED || quota / period >= UINT32_MAX)
        return UINT32_MAX;
    return (uint32_t)((quota - 1) / period + 1);
}

static bool lists_cpu(const char *controllers)
{
    char padded[ROOM + 2];
    (void)snprintf(padded, sizeof padded, ",%s,", controllers);
    return strstr(padded, ",cpu,") != NULL;
}

/* The process's group, from lines such as "0::/path" and "4:cpu,cpuacct:/path". */
static bool find_group(const char *root, bool is_v2, char group[ROOM])
{
    FILE *file = open_in(root, "proc/self/cgroup");
    bool found = false;
    for (char line[ROOM], controllers[ROOM]; file && !found && fgets(line, sizeof line, file);)
        found = is_v2 ? sscanf(line, "0::%1023[^\n]", group) == 1
                      : sscanf(line, "%*[0-9]:%1023[^:]:%1023[^\n]", controllers, group) == 2 &&
                            lists_cpu(controllers);
    if (file)
        (void)fclose(file);
    return found;
}

/* The least quota from the process's group up to the mount point, which shows the group `top`. */
static uint32_t quota_in_mount(const char *root, const char *top, const char *point, bool is_v2)
{
    char group[ROOM];
    if (!find_group(root, is_v2, group))
        return UINT32_MAX;
    const size_t shared = strcmp(top, "/") == 0 ? 0 : strlen(top);
    char folder[3 * ROOM];
    (void)snprintf(folder, sizeof folder, "%s%s%s", root, point,
                   strncmp(group, top, shared) == 0 ? group + shared : "");
    char *below = folder + strnlen(folder, strlen(root) + strlen(point));
    uint32_t least = UINT32_MAX;
    for (char *end = below + strlen(below); end; end = strrchr(below, '/')) {
        *end = '\0';
        const uint32_t quota = quota_of_group(folder, is_v2);
        least = quota < least ? quota : least;
    }
    return least;
}

uint32_t reel_os_cpu_quota(const char *root)
{
    uint32_t least = UINT32_MAX;
    FILE *mounts = open_in(root, "proc/self/mountinfo");
    for (char line[ROOM]; mounts && fgets(line, sizeof line, mounts);) {
        char top[ROOM], point[ROOM], type[ROOM], options[ROOM];
        const char *rest = strstr(line, " - ");
        if (!rest || sscanf(line, "%*s %*s %*s %1023s %1023s", top, point) != 2 ||
            sscanf(rest, " - %1023s %*s %1023s", type, options) != 2)
            continue;
        const bool is_v2 = strcmp(type, "cgroup2") == 0;
        if (!is_v2 && (strcmp(type, "cgroup") != 0 || !lists_cpu(options)))
            continue;
        const uint32_t quota = quota_in_mount(root, top, point, is_v2);
        least = quota < least ? quota : least;
    }
    if (mounts)
        (void)fclose(mounts);
    return least;
}
