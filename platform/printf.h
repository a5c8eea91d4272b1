/* For the `format` attribute. MinGW's own printf knows C99, and GCC has to be told so. */
#ifndef REEL_PLATFORM_PRINTF_H
#define REEL_PLATFORM_PRINTF_H

#if defined(_WIN32) && !defined(__clang__)
#define REEL_PRINTF gnu_printf
#else
#define REEL_PRINTF printf
#endif

#endif
