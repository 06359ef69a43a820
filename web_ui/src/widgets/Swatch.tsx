export function Swatch({ color }: { color: string }) {
  return <i class="swatch" style={{ background: color }} />;
}
