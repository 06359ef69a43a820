import { signal } from '@preact/signals';
import { openFile } from './upload';

/** `dragenter` and `dragleave` come for every element on the way, so they are counted. */
const depth = signal(0);

function onFiles(
  type: 'dragenter' | 'dragleave' | 'dragover' | 'drop',
  action?: (files: File[]) => void,
): void {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    action?.([...event.dataTransfer.files]);
  });
}

const isPreset = (file: File) => Number(file.name.toLowerCase().endsWith('.json'));

onFiles('dragenter', () => depth.value++);
onFiles('dragleave', () => depth.value--);
onFiles('dragover');
onFiles('drop', async (files) => {
  depth.value = 0;
  // A preset sets every parameter, so it goes before a LUT that was dropped with it.
  for (const file of files.sort((a, b) => isPreset(b) - isPreset(a))) await openFile(file);
});

export function DropZone() {
  if (depth.value <= 0) return null;
  return (
    <div class="cover drop">
      <div class="card">
        <h2>Drop to open</h2>
        <p>A model (.glb), a picture (.exr, .hdr, .png, .jpg), a LUT (.cube) or a preset (.json).</p>
      </div>
    </div>
  );
}
