// Bundles the inspector into a folder. Usage: node web_ui/tools/bundle.mjs FOLDER
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** @param {string} folder */
const manifest = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** `npm ci` empties node_modules, so it runs only when a package is missing or of another version. */
function installWhatIsMissing() {
  const installed = Object.entries(manifest(root).dependencies).every(([name, version]) => {
    const folder = join(root, 'node_modules', name);
    return existsSync(folder) && manifest(folder).version === version;
  });
  if (installed) return;
  const options = ['--omit=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  execFileSync('npm', ['ci', ...options], { cwd: root, stdio: 'inherit' });
}

/** @param {string} folder */
async function bundle(folder) {
  const { build } = await import('esbuild');
  const { outputFiles } = await build({
    entryPoints: { inspector: join(root, 'web_ui/src/main.tsx') },
    outdir: folder,
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome111', 'firefox128', 'safari16.4'],
    write: false,
  });
  cpSync(join(root, 'web_ui/static'), folder, { recursive: true });
  for (const { path, contents } of outputFiles) {
    writeFileSync(path, contents);
    writeFileSync(`${path}.gz`, gzipSync(contents, { level: 9 }));
  }
}

const folder = process.argv[2];
if (!folder) throw new Error('usage: node web_ui/tools/bundle.mjs FOLDER');
installWhatIsMissing();
await bundle(folder);
