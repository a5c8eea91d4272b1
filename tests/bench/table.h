/* The figures that were recorded, as a table to read and as CSV. */
#ifndef TESTS_BENCH_TABLE_H
#define TESTS_BENCH_TABLE_H

#include <stdio.h>

size_t bench_row_count(void);
void bench_print_table(FILE *out);
void bench_print_csv(FILE *out);

#endif
