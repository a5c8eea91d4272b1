AC_PREREQ([2.69])
AC_INIT([libreel], [1.1.0])
AC_CONFIG_SRCDIR([include/reel/base.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects no-define tar-ustar -Wall])
AM_SILENT_RULES([yes])

# Libtool's current:revision:age. CONTRIBUTING.md says when each part changes.
AC_SUBST([REEL_LIBTOOL_VERSION], [2:0:1])

AS_CASE([$host_os], [mingw*], [reel_windows=yes], [reel_windows=no])
AM_CONDITIONAL([WINDOWS], [test $reel_windows = yes])
# A DLL can take in a static library, though Libtool would refuse one.
AS_IF([test $reel_windows = yes], [lt_cv_deplibs_check_method=pass_all])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT([win32-dll])
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is missing (Debian package pkgconf)])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing (Debian package pkgconf)])])

# The same bits on every processor need contraction off. The rest keeps calls within the library
# direct and lets square roots become vector instructions.
REEL_CFLAGS="-std=c11 -pthread -ffp-contract=off -fno-math-errno -fvisibility=hidden"
REEL_ADD_FLAG([REEL_CFLAGS], [-fno-semantic-interposition])
REEL_ADD_FLAG([REEL_CFLAGS], [-fno-plt])
REEL_ADD_FLAG([REEL_LDFLAGS], [-Wl,-Bsymbolic-functions])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AC_SUBST([REEL_WARNINGS], ["-Wall -Wextra -Wconversion"])
AS_IF([test "$enable_werror" = yes], [REEL_WARNINGS="$REEL_WARNINGS -Werror"])

# On Windows GCC does not align the stack for the wide vectors that it spills, which Binutils 2.38 can make
# up for. MinGW-w64's isfinite() and a 32-bit long set off warnings that mean nothing.
AS_IF([test $reel_windows = yes],
      [REEL_WARNINGS="$REEL_WARNINGS -Wno-float-conversion -Wno-sign-conversion"
       AS_IF([test "$host_cpu" = x86_64 && ! $CC --version | grep -q clang],
             [REEL_CFLAGS="$REEL_CFLAGS -Wa,-muse-unaligned-vector-move"])])

AM_CONDITIONAL([X86], [test "$host_cpu" = x86_64])
AS_IF([test "$host_cpu" = x86_64],
      [AC_DEFINE([REEL_HAVE_X86], [1], [The AVX2 and AVX-512 kernels are built.])])

PKG_CHECK_MODULES([CK], [ck >= 0.7], [],
                  [AC_MSG_ERROR([Concurrency Kit 0.7 is missing (Debian package libck-dev)])])
# ck.pc also passes on the options that Concurrency Kit was itself built with.
REEL_KEEP_INCLUDES([CK_CFLAGS])

REEL_OPTIONAL([formats], [libreel-formats and the reel command], [libjansson-dev],
              [PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11], [found=yes], [found=no])])
REEL_OPTIONAL([meshoptimizer], [EXT_meshopt_compression in glTF files], [libmeshoptimizer-dev],
              [AC_CHECK_HEADER([meshoptimizer.h],
                   [AC_CHECK_LIB([meshoptimizer], [meshopt_decodeFilterExp], [found=yes])])])
AS_IF([test "$with_meshoptimizer" = yes],
      [AC_SUBST([MESHOPTIMIZER_LIBS], [-lmeshoptimizer])
       AC_DEFINE([REEL_HAVE_MESHOPTIMIZER], [1], [Compressed glTF buffers can be read.])])
# assimp is loaded when an FBX file is read, so only its headers and its name are needed here.
REEL_OPTIONAL([assimp], [the FBX reader], [libassimp-dev],
              [AS_IF([test $reel_windows = no],
                     [PKG_CHECK_MODULES([ASSIMP], [assimp >= 5.2], [found=yes], [found=no])])])
AS_IF([test "$with_assimp" = yes],
      [REEL_KEEP_INCLUDES([ASSIMP_CFLAGS])
       reel_major=`$PKG_CONFIG --modversion assimp | cut -d. -f1`
       AS_CASE([$host_os], [darwin*], [reel_name=libassimp.$reel_major.dylib],
               [reel_name=libassimp.so.$reel_major])
       AC_DEFINE_UNQUOTED([REEL_ASSIMP_LIBRARY], ["$reel_name"], [The FBX reader loads this,])
       AC_DEFINE_UNQUOTED([REEL_ASSIMP_FOLDER], ["`$PKG_CONFIG --variable=libdir assimp`"],
                          [from here or from the system's path.])
       AC_CHECK_FUNC([dlopen], [], [AC_SUBST([DL_LIBS], [-ldl])])])
REEL_OPTIONAL([check], [the unit tests], [check],
              [PKG_CHECK_MODULES([CHECK], [check >= 0.13], [found=yes], [found=no])])
REEL_OPTIONAL([sdl2], [the viewer example], [libsdl2-dev],
              [PKG_CHECK_MODULES([SDL2], [sdl2 >= 2.0.18],
                   [AC_CHECK_LIB([SDL2_test], [SDLTest_DrawString], [found=yes], [], [$SDL2_LIBS])],
                   [found=no])])
REEL_OPTIONAL([python], [the Python package, which also needs shared libraries],
              [python3-cffi and python3-numpy], [REEL_FIND_PYTHON])

REEL_PEER([ozz], [ozz-animation])
REEL_PEER([flecs], [Flecs])
REEL_PEER([entt], [EnTT])

AC_CONFIG_FILES([Makefile tools/packaging/reel.pc tools/packaging/reel-formats.pc])
AC_OUTPUT
