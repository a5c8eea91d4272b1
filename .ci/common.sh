# shellcheck shell=bash
# What the CI steps share. Each step runs alone, from any folder, and builds in build/ or build-*/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
cores=$(nproc)

# Libtool runs once for each file, and takes half as long under dash as under bash.
if command -v dash >/dev/null; then
    CONFIG_SHELL=$(command -v dash)
    export CONFIG_SHELL
fi

# configure_in FOLDER [OPTION...]
configure_in() {
    flock configure.ac sh -c '[ -x configure ] || autoreconf --install'
    mkdir -p "$1"
    (cd "$1" && ${CONFIG_SHELL:-} "$root/configure" --quiet --enable-werror "${@:2}")
}

# make_in FOLDER [TARGET...]
make_in() {
    make -C "$1" --silent --keep-going -j"$cores" "${@:2}"
}

# make_variable FOLDER NAME
make_variable() {
    make -C "$1" --silent --eval "print-variable: ; @echo \$($2)" print-variable
}

# Automake counts programs; Check's own count of tests is only in each program's log.
print_test_counts() {
    grep -r --include='test-*.log' --exclude=test-suite.log -h '%: Checks:' "$1"
}

# need_main_build [TARGET...]
# The ordinary build, with shared libraries: the one that `./quickstart test` makes. Steps that run
# at once take turns here.
need_main_build() {
    {
        flock 9
        [ -f build/Makefile ] || configure_in build --disable-static
        make_in build all "$@"
    } 9<Makefile.am
}

# private_apt FOLDER ARGUMENT...: apt-get in that folder, with a state apart from the system's.
private_apt() {
    mkdir -p "$1/lists/partial"
    (cd "$1" && apt-get -qq -o Dir::State::Lists="$PWD/lists" -o Dir::State::Status=/dev/null \
        -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)" "${@:2}")
}

# same_bits RUNNER PROGRAM ARGUMENT...: the main build's program, and `RUNNER PROGRAM`, which runs
# another system's, print the same.
same_bits() {
    local here there
    here=$("build/$2" "${@:3}")
    there=$("$@")
    cmp <(echo "$here") <(echo "$there")
    echo "same in $(wc -l <<<"$here") rows: ${*:2}"
}

# same_bits_in_files RUNNER: likewise for the kernels, and for the command on several threads.
same_bits_in_files() {
    local file
    shopt -s nullglob
    need_main_build tests/kernels/digest
    same_bits "$1" tests/kernels/digest
    for file in examples/data/*.{json,gltf,glb} tests/tools/data/arm.json \
        ../shared/cases/*/*.json ../shared/corpus/{Fox,InterpolationTest,RobotExpressive}/*.gl*; do
        same_bits "$1" tools/reel sample "$file" --fps 7
        same_bits "$1" tools/reel sample "$file" --fps 7 --world
        same_bits "$1" tools/reel play "$file" --animation 0:0.7 --animation 0:0.6 --instances 20 \
            --frames 9 --threads 3 --dump -
    done
}

# tracked PATTERN...: the files that git knows or would add.
tracked() {
    git ls-files --cached --others --exclude-standard -- "$@"
}
