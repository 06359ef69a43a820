// What users get: the Debian package unpacked outside the checkout, and the library through FetchContent.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { repository, Sandbox, startDaemon, until } from './support/daemon.mjs';
import { built, startTwins } from './support/hosts.mjs';

const cache = fs.readFileSync(built('CMakeCache.txt'), 'utf8');
const skip = /^TONEWIRE_SANITIZE:STRING=./m.test(cache) && 'a sanitized library needs sanitized hosts';
const sandbox = new Sandbox();
const inSandbox = (...names) => path.join(sandbox.folder, ...names);

async function tool(program, ...args) {
  const { status, stdout, stderr } = await sandbox.run(args, { program, timeout: 500_000 });
  assert.equal(status, 0, `${program} ${args.join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

async function build(source, name, ...options) {
  await tool('cmake', '-S', source, '-B', inSandbox(name), '-G', 'Ninja', ...options);
  await tool('cmake', '--build', inSandbox(name), '--parallel', String(os.availableParallelism()));
  return inSandbox(name);
}

async function checkTwins(program) {
  const [red] = await startTwins(program, sandbox);
  const { values } = await red.call('frame.probe', { x: 1, y: 1 });
  assert.deepEqual(values.hdr, [0.25, 0, 0, 1]);
  const png = (await red.request('/capture.png')).body;
  assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [48, 32]);
  await red.stop();
}

describe('the Debian package', { skip }, () => {
  const usr = (...names) => inSandbox('root/usr', ...names);
  const library = (name) => usr(cache.match(/^CMAKE_INSTALL_LIBDIR:PATH=(.*)/m)[1], name);
  const deb = inSandbox('package/tonewire.deb');
  const twins = path.join(repository, 'tests/hosts/twins.cpp');

  before(async () => {
    const options = ['-D', 'CPACK_DEBIAN_FILE_NAME=tonewire.deb', '-B', path.dirname(deb)];
    await tool('cpack', '--config', built('CPackConfig.cmake'), ...options);
    await tool('dpkg-deb', '--extract', deb, inSandbox('root'));
  });

  test('depends on what the command, its importer and its driver need', async () => {
    const depends = await tool('dpkg-deb', '--field', deb, 'Depends');
    for (const name of ['libwebsockets', 'libegl1', 'libgl1-mesa-dri', 'libassimp', 'libdraco', 'libglfw3'])
      assert.ok(depends.includes(name), `${name} is not in ${depends}`);
    await tool('dpkg-checkbuilddeps', '-d', depends.trim(), '/dev/null');
  });

  test('its command serves a scene and the inspector', async () => {
    const args = ['serve', 'chart', '--port', '0', '--paused', '--size', '96x54'];
    const daemon = await startDaemon(args, { program: usr('bin/tonewire') });
    const before = await daemon.call('frame.stats');
    await daemon.call('params.set', { values: { 'exposure.ev': -2 } });
    assert.ok((await daemon.call('frame.stats')).luma.mean < before.luma.mean - 0.05);
    assert.equal((await daemon.call('frame.capture', { format: 'jpeg' })).width, 96);
    assert.match((await daemon.request('/')).text, /<html/);
    await daemon.stop();
  });

  test('its libraries export the public functions, and no name without the prefix', async () => {
    const names = async (...args) => (await tool('nm', '--defined-only', '-j', ...args)).match(/^\w+$/gm);
    const headers = fs.readdirSync(usr('include/tonewire')).map((name) => usr('include/tonewire', name));
    const declarations = headers.map((file) => fs.readFileSync(file, 'utf8')).join('');
    const declared = [...declarations.matchAll(/^TW_API [^(]*?(\w+)\(/gm)].map((match) => match[1]);
    assert.deepEqual((await names('-D', library('libtonewire.so'))).sort(), declared.sort());
    const foreign = (await names('-g', library('libtonewire.a'))).filter((name) => !name.startsWith('tw_'));
    assert.deepEqual(foreign, []);
    const strict = ['-fsyntax-only', '-Wall', '-Wextra', '-pedantic', '-Werror'];
    await tool('cc', '-xc', '-std=c99', ...strict, ...headers);
    await tool('c++', '-xc++', '-std=c++11', ...strict, ...headers);
  });

  test('the man page, the completions and the unit describe this command', async () => {
    const page = gunzipSync(fs.readFileSync(usr('share/man/man1/tonewire.1.gz'))).toString();
    for (const [, command] of (await tool(usr('bin/tonewire'), '--help')).matchAll(/^ {2}(\w+)/gm))
      assert.ok(page.includes(`tonewire ${command}`), command);
    assert.match(page, /read\\-only/);
    const script =
      'source "$0"; COMP_WORDS=(tonewire "$@"); COMP_CWORD=$#; _tonewire; echo "$' + '{COMPREPLY[@]}"';
    const complete = (...words) =>
      tool('bash', '-c', script, usr('share/bash-completion/completions/tonewire'), ...words);
    assert.equal(await complete('se'), 'serve\n');
    assert.equal(await complete('capture', '--war'), '--warmup\n');
    assert.equal(await complete('serve', '--preset', 'fil'), 'filmic\n');
    const unit = fs.readFileSync(usr('lib/systemd/user/tonewire.service'), 'utf8');
    assert.match(unit, /^ExecStart="\/usr\/bin\/tonewire" serve/m);
  });

  test('pkg-config builds a C++ host', async () => {
    const flags = await tool('pkg-config', '--cflags', '--libs', library('pkgconfig/tonewire.pc'));
    await tool(
      'c++',
      twins,
      '-o',
      inSandbox('twins'),
      ...flags.trim().split(' '),
      `-Wl,-rpath,${library('')}`,
    );
    await checkTwins(inSandbox('twins'));
  });

  test('the CMake package links it statically', async () => {
    const folder = await build(path.join(twins, '../fetch'), 'static', `-DCMAKE_PREFIX_PATH=${usr()}`);
    await checkTwins(path.join(folder, 'twins'));
  });

  describe('the embedding example, built against it', () => {
    const pass = path.join(sandbox.cwd, 'dim.glsl');
    const passText = (body) =>
      `#pragma tonewire place after_tonemap\n#pragma tonewire float gain = 1 [0, 1]\n\nvec4 shade(vec2 uv) { ${body} }\n`;
    const mean = async (options) => (await host.call('frame.stats', options)).luma.mean;
    let display, host;

    before(async () => {
      const source = usr('share/doc/tonewire/examples/embed');
      const folder = await build(source, 'embed', `-DCMAKE_PREFIX_PATH=${usr()}`);
      const options = ['-displayfd', '1', '-screen', '0', '200x120x24', '-nolisten', 'tcp'];
      display = spawn('Xvfb', options, { stdio: ['ignore', 'pipe', 'ignore'] });
      process.on('exit', () => display.kill());
      const env = { DISPLAY: `:${Number(await once(display.stdout, 'data'))}` };
      fs.writeFileSync(pass, passText('return tw_color(uv) * gain;'));
      host = await startDaemon(['128x72', pass], { program: path.join(folder, 'embed'), sandbox, env });
    });
    after(async () => {
      await host?.stop();
      display?.kill();
    });

    test("the host's parameter, section and target are like the stack's own", async () => {
      const brightest = async () => (await host.call('frame.stats', { target: 'hdr' })).luma.max;
      assert.ok((await brightest()) > 10);
      await host.call('params.set', { values: { 'host.lamp': 0, 'render.msaa': 4 } });
      assert.ok((await brightest()) < 0.2, 'the very next picture has only the sky for light');
      await host.call('presets.save', { name: 'dark' });
      await host.call('params.reset');
      await host.call('presets.load', { name: 'dark' });
      assert.equal((await host.call('params.get')).values['host.lamp'], 0);
      await host.call('params.reset');

      const { values } = await host.call('frame.probe', { x: 4, y: 70 });
      assert.ok(values.normals[1] > 0.99, 'the floor is at the bottom, and faces up');
      assert.ok(values.depth[0] > 3 && values.depth[0] < 4);
      const timed = (await host.call('timing.get')).passes.map(({ name }) => name);
      for (const name of ['cubes', 'ao', 'taa', 'dim'])
        assert.ok(timed.includes(name), `${name} in ${timed}`);
    });

    test('it draws on request, for exact captures and measurements', async () => {
      for (const target of ['final', 'normals']) {
        const exact = () => host.call('frame.capture', { target, frame: 40, warmup: 2, size: '96x64' });
        assert.equal((await exact()).data, (await exact()).data, target);
      }
      const error = async (mode) =>
        (await host.call('quality.measure', { frames: 2, samples: 16, set: { 'taa.mode': mode } })).error;
      assert.ok(
        (await error('variance')) < (await error('off')),
        'TAA helps only if jitter and motion are right',
      );
    });

    test("an agent sees the host's parameter, and tunes it", async () => {
      const agent = await host.connect({ route: '/mcp' });
      const tool = async (name, parameters) =>
        JSON.parse((await agent.call('tools/call', { name, arguments: parameters })).content[0].text);
      assert.equal((await tool('list_params', { names: ['host'] })).params[0].name, 'host.lamp');
      const shot = { size: '32x18', warmup: 0 };
      const goals = { 'luma.mean': await mean({ ...shot, set: { 'host.lamp': 8 } }) };
      const search = { parameters: ['host.lamp'], objective: { type: 'stats', goals }, budget: 30 };
      const { values } = await tool('tune', { ...shot, ...search });
      assert.ok(Math.abs(values['host.lamp'] - 8) < 0.5, JSON.stringify(values));
      await agent.close();
    });

    test('its pass reloads, and a broken one leaves the last good one running', async () => {
      fs.writeFileSync(pass, passText('return vec4(gain);'));
      await until(async () => (await mean()) > 0.99);
      fs.writeFileSync(pass, passText('return missing;'));
      await until(() => host.log.includes('dim.glsl:4:'));
      assert.ok((await mean()) > 0.99);
      await host.call('params.set', { values: { 'dim.gain': 0 } });
      assert.ok((await mean()) < 0.01);
    });
  });
});

test('FetchContent builds a host, without the scenes, the inspector or the command', { skip }, async () => {
  const clone = inSandbox('clone');
  const rooms = ['CMakeLists.txt', 'cmake', 'include', 'image', 'post', 'engine', 'protocol', 'server'];
  for (const name of rooms)
    fs.cpSync(path.join(repository, name), path.join(clone, name), { recursive: true });
  const git = (...args) =>
    tool('git', '-C', clone, '-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args);
  await git('init', '--initial-branch', 'main');
  await git('add', '.');
  await git('commit', '--message', 'The working tree');

  const folder = await build(path.join(repository, 'tests/hosts/fetch'), 'fetched', `-DURL=file://${clone}`);
  await checkTwins(path.join(folder, 'twins'));
});
