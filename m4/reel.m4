# The macros that libreel's configure.ac uses.

# REEL_ADD_FLAG(VARIABLE, FLAG): appends FLAG if a program compiles and links quietly with it.
AC_DEFUN([REEL_ADD_FLAG], [
AC_MSG_CHECKING([whether $CC accepts $2])
reel_saved_cflags=$CFLAGS
CFLAGS="$CFLAGS -Werror $2"
AC_LINK_IFELSE([AC_LANG_SOURCE([int main(void) { return 0; }])],
               [$1="[$]$1 $2"; AC_MSG_RESULT([yes])],
               [AC_MSG_RESULT([no])])
CFLAGS=$reel_saved_cflags
AC_SUBST([$1])])

# REEL_KEEP_INCLUDES(VARIABLE): drops every word but the -I options. Those become -isystem, so
# that our warnings do not apply to a dependency in another prefix.
AC_DEFUN([REEL_KEEP_INCLUDES], [
reel_kept=
for reel_word in [$]$1; do
    AS_CASE([$reel_word], [-I/usr/include], [],
            [-I*], [reel_kept="$reel_kept -isystem ${reel_word@%:@-I}"])
done
$1=$reel_kept])

# REEL_OPTIONAL(NAME, WHAT, PACKAGE, PROBE): a part that is built if PROBE sets found=yes.
# --with-NAME insists on it and --without-NAME leaves it out. Sets with_NAME and the conditional
# HAVE_NAME.
AC_DEFUN([REEL_OPTIONAL], [
AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [leave out $2])])
found=no
AS_IF([test "$with_$1" != no], [$4])
AS_CASE([$found:$with_$1],
        [no:yes], [AC_MSG_ERROR([cannot build $2: install $3 (its name in Debian)])],
        [no:], [AC_MSG_WARN([leaving out $2: install $3 (its name in Debian)])])
with_$1=$found
AM_CONDITIONAL([HAVE_]m4_toupper([$1]), [test "$found" = yes])])

# REEL_FIND_PYTHON: sets found=yes, PYTHON and pythondir if some Python can build the package. The
# folder is one beneath the prefix that this Python searches, if it has any.
AC_DEFUN([REEL_FIND_PYTHON], [
AC_ARG_VAR([PYTHON], [the Python that the package is installed for])
AS_IF([test "$with_formats:$enable_shared:$cross_compiling:$reel_windows" = yes:yes:no:no],
      [AC_PATH_PROGS_FEATURE_CHECK([PYTHON], [python3],
           [$ac_path_PYTHON -c 'import cffi, numpy' 2>/dev/null &&
                ac_cv_path_PYTHON=$ac_path_PYTHON ac_path_PYTHON_found=:], [:])
       PYTHON=$ac_cv_path_PYTHON
       AS_IF([test "$prefix" = NONE], [reel_prefix=$ac_default_prefix], [reel_prefix=$prefix])
       pythondir=`"$PYTHON" -c 'import cffi, site, sys
assert sys.version_info >= (3, 9)
lib = sys.argv.pop() + "/lib/"
own = "python%d.%d/site-packages" % (sys.version_info.major, sys.version_info.minor)
print(next((path.replace(lib, "", 1) for path in site.getsitepackages() if path.startswith(lib)), own))
' "$reel_prefix" 2>/dev/null` && found=yes
       AC_SUBST([pythondir], ['${prefix}/lib/'$pythondir])])])

# REEL_PEER(NAME, TITLE): a library that the benchmarks compare with, given by --with-NAME=PREFIX.
# Sets NAME_PREFIX and the conditional HAVE_NAME.
AC_DEFUN([REEL_PEER], [
AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1=PREFIX], [benchmark against $2, installed in PREFIX])],
            [], [with_$1=no])
AS_IF([test "$with_$1" != no && test ! -d "$with_$1/include"],
      [AC_MSG_ERROR([--with-$1 needs a prefix that holds an include folder])])
AC_SUBST(m4_toupper([$1])[_PREFIX], [$with_$1])
AM_CONDITIONAL([HAVE_]m4_toupper([$1]), [test "$with_$1" != no])])
