/** Outlines on a 16 × 16 grid. */
const paths = {
  camera: 'M2 4.5h8v7H2zM10 7l4-2v6l-4-2',
  chevron: 'M4.5 6.5 8 10l3.5-3.5',
  close: 'M4 4l8 8M12 4l-8 8',
  download: 'M8 2.5V10M5 7l3 3 3-3M3 13h10',
  folder: 'M2 12.5v-9h4L7.5 5H14v7.5z',
  help: 'M5.75 6a2.25 2.25 0 1 1 3.4 1.9C8.4 8.4 8 8.8 8 9.75M8 12.25v.1',
  next: 'M4 3.5v9L10 8zM12.5 3.5v9',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  pin: 'M6 2.5h4V7l2 2.5H4L6 7zM8 9.5V14M5 2.5h6',
  play: 'M5 3v10l8-5z',
  presets: 'M8 2.5l6 3-6 3-6-3zM2 8.25l6 3 6-3M2 11l6 3 6-3',
  previous: 'M12 3.5v9L6 8zM3.5 3.5v9',
  redo: 'M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H9',
  reset: 'M3.5 6A5 5 0 1 1 3.1 9M3 2.75v3.5h3.5',
  search: 'M7 2.75a4.25 4.25 0 1 0 0 8.5 4.25 4.25 0 0 0 0-8.5M10.25 10.25l3.25 3.25',
  undo: 'M5.5 3l-3 3 3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7',
} as const;

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
