# shellcheck shell=bash
# What the CI steps share. Each step runs alone, from any folder, and builds in build/ or build-*/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
cores=$(nproc)

# configure_in FOLDER [OPTION...]
configure_in() {
    flock configure.ac sh -c '[ -x configure ] || autoreconf --install'
    mkdir -p "$1"
    (cd "$1" && "$root/configure" --quiet --enable-werror "${@:2}")
}

# make_in FOLDER [TARGET...]
make_in() {
    make -C "$1" --silent --keep-going -j"$cores" "${@:2}"
}

# Automake counts programs; Check's own count of tests is only in each program's log.
print_test_counts() {
    grep -r --include='test-*.log' --exclude=test-suite.log -h '%: Checks:' "$1"
}

# test_in FOLDER
test_in() {
    make_in "$1" check VERBOSE=1
    print_test_counts "$1"
}

# The ordinary build, with shared libraries: the one that `./quickstart test` makes. Steps that run
# at once take turns here.
need_main_build() {
    {
        flock 9
        [ -f build/Makefile ] || configure_in build --disable-static
        make_in build
    } 9<Makefile.am
}

# tracked PATTERN...: the files that git knows or would add.
tracked() {
    git ls-files --cached --others --exclude-standard -- "$@"
}
