# One Makefile builds everything. Each folder's local.am adds its own files to the lists below.

ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -DREEL_BUILDING -I$(top_srcdir)/include -I$(top_srcdir) \
	$(CK_CFLAGS) $(JANSSON_CFLAGS) $(ASSIMP_CFLAGS) $(CHECK_CFLAGS)
AM_CFLAGS = $(REEL_CFLAGS) $(REEL_WARNINGS)
library_ldflags = -no-undefined -version-info $(REEL_LIBTOOL_VERSION) $(REEL_LDFLAGS)

reelincludedir = $(includedir)/reel
reelinclude_HEADERS =
bin_PROGRAMS =
noinst_PROGRAMS =
EXTRA_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
TESTS =
EXTRA_DIST = LICENSE CONTRIBUTING.md quickstart .ci .clang-format .clang-tidy
CLEANFILES = $(EXTRA_PROGRAMS)

# The sources are compiled once, into convenience libraries. The installed libraries wrap them and
# export only the public interface; the unit tests link them directly, and so reach the rest.
noinst_LTLIBRARIES = libsupport.la libcore.la
libsupport_la_SOURCES =
libcore_la_SOURCES =
libcore_la_LIBADD = libsupport.la $(CK_LIBS) -lm

lib_LTLIBRARIES = libreel.la
libreel_la_SOURCES =
libreel_la_LIBADD = libcore.la
libreel_la_LDFLAGS = $(library_ldflags)

if HAVE_FORMATS
noinst_LTLIBRARIES += libformats.la
libformats_la_SOURCES =
libformats_la_LIBADD = libsupport.la libfiles.la $(JANSSON_LIBS) $(MESHOPTIMIZER_LIBS) $(DL_LIBS) -lm

lib_LTLIBRARIES += libreel-formats.la
libreel_formats_la_SOURCES =
libreel_formats_la_LIBADD = libformats.la libreel.la
libreel_formats_la_LDFLAGS = $(library_ldflags)
endif

include platform/local.am
include lib/support/local.am
include tests/support/local.am
include lib/local.am
include runner/local.am
include systems/compiled/local.am
include systems/authoring/local.am
include systems/pose/local.am
include systems/clip/local.am
include systems/timeline/local.am
include systems/scene/local.am
include systems/playback/local.am
include systems/stages/local.am
include systems/archive/local.am
include systems/api/local.am
include formats/local.am
include tools/local.am
include tools/packaging/local.am
include examples/local.am
include examples/viewer/local.am
include bindings/python/local.am
include docs/local.am
include tests/bench/local.am
include tests/fuzz/local.am

install-data-local: install-manual install-python
uninstall-local: uninstall-manual uninstall-python
clean-local: clean-reference clean-python
