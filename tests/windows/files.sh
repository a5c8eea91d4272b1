#!/bin/bash
# How a Windows build of the command handles files. Usage: files.sh wine PATH/TO/reel.exe
set -euo pipefail
command=("$@")
source=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
trap 'echo "files.sh: line $LINENO failed" >&2' ERR

reel() {
    "${command[@]}" "$@"
}

# refused WORDS ARGUMENT...
refused() {
    if reel "${@:2}" >/dev/null 2>message || ! grep -q "$1" message; then
        echo "reel ${*:2} should fail with \"$1\": $(cat message)" >&2
        exit 1
    fi
}

echo "names outside any one code page, both separators, and paths beyond MAX_PATH"
folder='año 動き 🎬'
long=$folder/$(printf '%0100d/' 1 2 3)
mkdir -p "$long"
cp "$source/examples/data/walker.json" "$folder/ходок.json"
reel convert "$folder\\ходок.json" -o "$folder/ü.json"
reel convert "Z:$work/$folder/ü.json" -o "$long/ü.json"
reel convert "$long/ü.json" -o again.json
cmp "$folder/ü.json" again.json
if grep -q $'\r' again.json; then false; fi
refused "🎬/absent.json: cannot be read: No such file" info "$folder/absent.json"

echo "every encoding"
sed "s/left_toe/左 🎬/" again.json >named.json
reel info named.json | grep '左 🎬' >expected
for encoding in UTF-16 UTF-16BE UTF-32LE UTF-32BE; do
    iconv -t $encoding named.json >encoded.json
    reel info encoded.json | grep '左 🎬' | cmp expected
done
head -c 1001 encoded.json >cut.json
refused "cut short" info cut.json

echo "a save replaces the file whole, or not at all"
echo old >saved.json
ln saved.json before.json
reel convert again.json -o saved.json
cmp again.json saved.json
grep -qx old before.json
refused "cannot be written" convert again.json -o absent/saved.json
(
    trap '' XFSZ
    ulimit -f 1
    refused "cannot be written" convert named.json -o saved.json
)
cmp again.json saved.json
chmod a-w before.json
[ -w before.json ] || refused "Permission denied" convert again.json -o before.json # Root may write any file.
cp again.json input
refused "is also the input" plot input -o '.\INPUT'
reel plot again.json -o NUL
[ -z "$(find . -name '.reel-*' -o -name NUL)" ]

echo "a file may name others only in its own folder"
mkdir -p scene/below
cp "$source/tests/formats/data/arm.gltf" scene/below/ärm.gltf
cp scene/below/ärm.gltf outside.gltf
links() {
    printf '{"reel": 1, "imports": [{"file": "%s"}]}' "$1" >scene/scene.json
}
for inside in below/ärm.gltf 'below\\%C3%A4rm.gltf' "file:///Z:$work/scene/below/ärm.gltf"; do
    links "$inside"
    reel info 'scene\scene.json' | grep -c translation >/dev/null
done
for outside in '..\\outside.gltf' "file:///Z:$work/outside.gltf" "Z%3A$work/outside.gltf"; do
    links "$outside"
    refused "outside the file's folder" info 'scene\scene.json'
    reel info 'scene\scene.json' --allow . >/dev/null
done
