// Has two independent readers judge what `reel convert` writes: node check.js REEL FILE...
// The Khronos validator must find no error that the input did not have, and three.js must put each
// node of the .glb and each joint of the .bvh where `reel sample` puts it in the input.
import {execFileSync} from 'node:child_process';
import {mkdtempSync, readFileSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import validator from 'gltf-validator';
import {AnimationMixer, Group, LoopOnce, Vector3} from 'three';
import {MeshoptDecoder} from 'three/addons/libs/meshopt_decoder.module.js';
import {BVHLoader} from 'three/addons/loaders/BVHLoader.js';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

const RATE = 30;
const TOLERANCE = 1e-4;
const [reelPath, ...files] = process.argv.slice(2);
const folder = mkdtempSync(path.join(tmpdir(), 'reel-export-'));
globalThis.self = globalThis;
console.warn = () => {}; // three.js has no use for KHR_animation_pointer, and says so.

const reel = (...words) =>
    execFileSync(reelPath, words.map(String), {encoding: 'utf8', maxBuffer: 1 << 30, stdio: 'pipe'});

async function errorsOf(file) {
    const report = await validator.validateBytes(new Uint8Array(readFileSync(file)), {
        maxIssues: 0,
        externalResourceFunction: async uri =>
            new Uint8Array(readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)))),
    });
    return report.issues.messages.filter(issue => issue.severity === 0);
}

async function validate(input, output) {
    const earlier = /\.gl(b|tf)$/.test(input) ? await errorsOf(input) : [];
    for (const error of await errorsOf(output)) {
        const same = earlier.findIndex(each => each.code === error.code);
        if (same < 0)
            throw new Error(`${error.code} at ${error.pointer}: ${error.message}`);
        earlier.splice(same, 1);
    }
}

// Yields how many positions agree. `objectOf` finds a node by the third column of a row.
function compare(root, clip, rows, objectOf) {
    const mixer = new AnimationMixer(root);
    const action = mixer.clipAction(clip).setLoop(LoopOnce);
    action.clampWhenFinished = true;
    const places = rows.trim().split('\n').slice(1).map(row => row.split(','));
    const reach = places.reduce((most, row) => Math.max(most, ...row.slice(-4, -1).map(Math.abs)), 1);
    let shown;
    for (const row of places) {
        if (shown !== row[1]) {
            action.reset().play();
            mixer.setTime(Number(shown = row[1]));
            root.updateMatrixWorld(true);
        }
        const expected = new Vector3(...row.slice(-4, -1).map(Number));
        const got = new Vector3().setFromMatrixPosition(objectOf(row[2]).matrixWorld);
        if (!(got.distanceTo(expected) <= TOLERANCE * reach))
            throw new Error(`${clip.name}, ${row[1]} s, ${row[2]}: ${[...got]}, not ${[...expected]}`);
    }
    mixer.stopAllAction();
    return places.length;
}

async function checkGlb(input) {
    const output = path.join(folder, 'baked.glb');
    reel('convert', input, '-o', output, '--fps', RATE);
    await validate(input, output);
    // Node cannot decode images, and the validator has read them.
    const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder)
        .register(() => ({name: 'no images', loadTexture: async () => null}));
    const {parser, scenes, animations} =
        await loader.parseAsync(new Uint8Array(readFileSync(output)).buffer, '');
    const nodes = await parser.getDependencies('node');
    const root = new Group().add(...scenes, ...nodes.filter(node => !node.parent));
    let count = 0;
    for (const clip of animations) {
        const rows = reel('sample', input, '--animation', clip.name, '--fps', RATE, '--world');
        count += compare(root, clip, rows, index => nodes[index]);
    }
    return count;
}

function checkBvh(input) {
    const output = path.join(folder, 'baked.bvh');
    reel('convert', input, '-o', output, '--fps', RATE);
    const text = readFileSync(output, 'utf8');
    if (text.match(/^ROOT /gm).length > 1 || /^\s*(ROOT|JOINT) .*[^\w\n#:-]/m.test(text))
        return 0; // three.js reads one root, and names of one word.
    const {skeleton, clip} = new BVHLoader().parse(text);
    const bones = new Map(skeleton.bones.map(bone => [bone.name, bone]));
    for (const track of clip.tracks) // A colon in a name would start a path.
        track.name = track.name.replace(/^.*(?=\.)/, name => bones.get(name).uuid);
    const rows = reel('sample', input, '--fps', RATE, '--world', '--names');
    return compare(skeleton.bones[0], clip, rows, name =>
        bones.get(name) ?? bones.get(name.replace(/_end$/, '')).children.at(-1));
}

const totals = [0, 0];
for (const file of files) {
    try {
        const counts = [await checkGlb(file), checkBvh(file)];
        counts.forEach((count, i) => totals[i] += count);
        console.log(`${path.basename(file)}: valid; positions agree: ${counts[0]} in glTF, ${counts[1]} in BVH`);
    } catch (error) {
        console.log(`${file}: FAILED: ${error.message}`);
        process.exitCode = 1;
    }
}
rmSync(folder, {recursive: true});
if (totals.includes(0))
    process.exitCode = 1;
