/* The component types that every manager starts with. */
#include "lib/storage/component.h"
#include "lib/support/error.h"

#include <stdio.h>

static void format_bool(void *context, const void *value, char *text, size_t capacity)
{
    (void)context;
    (void)snprintf(text, capacity, "%s", *(const unsigned char *)value ? "true" : "false");
}

static void format_int(void *context, const void *value, char *text, size_t capacity)
{
    (void)context;
    (void)snprintf(text, capacity, "%ld", (long)*(const int32_t *)value);
}

static void format_float(void *context, const void *value, char *text, size_t capacity)
{
    (void)context;
    (void)snprintf(text, capacity, "%g", *(const float *)value);
}

static void format_double(void *context, const void *value, char *text, size_t capacity)
{
    (void)context;
    (void)snprintf(text, capacity, "%g", *(const double *)value);
}

static void format_vec3(void *context, const void *value, char *text, size_t capacity)
{
    (void)context;
    const float *vector = value;
    (void)snprintf(text, capacity, "%g %g %g", vector[0], vector[1], vector[2]);
}

static void format_quat(void *context, const void *value, char *text, size_t capacity)
{
    (void)context;
    const float *quat = value;
    (void)snprintf(text, capacity, "%g %g %g %g", quat[0], quat[1], quat[2], quat[3]);
}

reel_status reel_components_register_builtin(reel_manager *manager)
{
    static const reel_component_desc builtin[] = {
        {.name = "reel.bool", .value_size = sizeof(bool), .format = format_bool},
        {.name = "reel.int", .value_size = sizeof(int32_t), .format = format_int},
        {.name = "reel.float", .value_size = sizeof(float), .format = format_float},
        {.name = "reel.double", .value_size = sizeof(double), .format = format_double},
        {.name = "reel.vec3", .value_size = sizeof(float[3]), .format = format_vec3},
        {.name = "reel.quat", .value_size = sizeof(float[4]), .format = format_quat},
    };
    for (size_t at = 0; at < sizeof builtin / sizeof *builtin; at++) {
        reel_component_desc desc = builtin[at];
        desc.size = sizeof desc;
        reel_component component;
        REEL_TRY(reel_component_register(manager, &desc, &component));
    }
    return REEL_OK;
}
