#!/bin/sh
# `make installcheck`: uses the installed libreel as other people's programs do.
# Usage: check.sh SOURCE_DIR DESTDIR LIBDIR INCLUDEDIR BINDIR DOCDIR
# shellcheck disable=SC2046,SC2086 # Compilers and their flags are lists of words.
set -eu

source=$1 libdir=$2$3 includedir=$2$4 bindir=$2$5 docdir=$2$6
: "${CC:=cc}" "${CXX:=c++}" "${CFLAGS:=}" "${PKG_CONFIG:=pkg-config}"
strict="-Wall -Wextra -Wconversion -pedantic -Werror"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset MAKEFLAGS
mkdir examples
ln -s "$source/examples/data" examples/data
export LD_LIBRARY_PATH="$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"

package=reel
if [ -f "$libdir/pkgconfig/reel-formats.pc" ]; then
    package=reel-formats
    CFLAGS="$CFLAGS -DWITH_FORMATS"
fi
staged=
[ -z "$2" ] || staged="--define-variable=libdir=$libdir --define-variable=includedir=$includedir"

flags() {
    PKG_CONFIG_PATH="$libdir/pkgconfig" $PKG_CONFIG $staged --cflags "$@" "$package"
}

# flags_for shared|static
flags_for() {
    if [ "$1" = shared ]; then
        flags --libs
    else
        flags --libs --static | sed -E 's/-l(reel[a-z-]*)/-l:lib\1.a/g'
    fi
}

# run_linked shared|static PROGRAM
run_linked() {
    linked=static
    if ldd "$2" | grep -q libreel; then
        linked=shared
    fi
    if [ "$linked" != "$1" ]; then
        echo "$2 should be $1" >&2
        exit 1
    fi
    "$2"
}

kinds=
[ ! -f "$libdir/libreel.a" ] || kinds=static
[ ! -f "$libdir/libreel.so" ] || kinds="$kinds shared"
if [ -z "$kinds" ]; then
    echo "libreel is not installed in $libdir" >&2
    exit 1
fi

echo "the manual's links"
for link in $(grep -ho ']([^):#]*[)#]' "$docdir"/*.md | tr -d ']()#'); do
    ls -d "$docdir/$link" >/dev/null
done

for header in "$includedir"/reel/*.h; do
    echo "alone, as C11 and as C++11: ${header##*/}"
    echo "#include <reel/${header##*/}>" >alone.c
    $CC -std=c11 $strict $(flags) -fsyntax-only alone.c
    $CXX -std=c++11 $strict $(flags) -fsyntax-only -x c++ alone.c
done

for kind in $kinds; do
    echo "through pkg-config: $kind"
    $CC $CFLAGS "$source/tests/install/user.c" $(flags_for "$kind") -o user-c
    $CXX $CFLAGS -x c++ "$source/tests/install/user.c" -x none $(flags_for "$kind") -o user-c++
    run_linked "$kind" ./user-c
    run_linked "$kind" ./user-c++

    if ! command -v cmake >/dev/null; then
        echo "through CMake: skipped, as there is none"
        continue
    fi
    echo "through CMake: $kind"
    cmake -S "$source/tests/install" -B "$kind" -Dreel_DIR="$libdir/cmake/reel" \
        -Dreel_USE_STATIC_LIBS="$([ "$kind" = static ] && echo ON)" >/dev/null
    cmake --build "$kind" >/dev/null
    run_linked "$kind" "$kind/user-c"
    run_linked "$kind" "$kind/user-c++"
done

for example in "$source"/examples/*.c; do
    if [ "$package" = reel ] && grep -q 'reel_document_load\|reel/formats.h' "$example"; then
        continue
    fi
    echo "example: ${example##*/}"
    $CC $CFLAGS "$example" $(flags_for "$kind") -lm -pthread -o example
    ./example >/dev/null
done

if [ "$package" = reel-formats ]; then
    "$bindir/reel" info "$source/tests/tools/data/arm.json" >/dev/null
fi

# The package names the libraries by their final paths, so a staged copy cannot run.
if [ -n "${PYTHON:-}" ] && [ -z "$2" ]; then
    echo "the Python package"
    awk '/^```$/ && inside { exit } inside; /^```python$/ { inside = 1 }' "$docdir/python.md" >first.py
    LD_LIBRARY_PATH='' PYTHONPATH=$PYTHON_DIR "$PYTHON" -B first.py
fi

if [ "$package" = reel-formats ] && [ -n "${SDL2_FLAGS:-}" ]; then
    echo "example: viewer"
    $CC $CFLAGS "$source"/examples/viewer/*.c $(flags_for "$kind") $SDL2_FLAGS -lm -o viewer
    # It must still be drawing when its time is up.
    status=0
    SDL_VIDEODRIVER=dummy timeout 2 ./viewer "$source/tests/tools/data/arm.json" || status=$?
    [ $status = 124 ]
fi
