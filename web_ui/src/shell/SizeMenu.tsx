import { call } from '../rpc/client';
import { hosted, locked, loop } from '../state/daemon';
import { report } from '../state/notices';
import { Menu, MenuField, MenuItem } from '../widgets/Menu';

const SIZES = ['640×360', '960×540', '1280×720', '1920×1080', '2560×1440', '3840×2160'];

function resize(text: string): void {
  call('output.resize', { size: text.replace(/\s*[x×]\s*/i, 'x') }).catch(report);
}

export function SizeMenu() {
  const size = loop.value?.width ? `${loop.value.width}×${loop.value.height}` : 'Size';
  return (
    <Menu label="Size" value={size} disabled={locked.value || hosted.value}>
      {SIZES.map((each) => (
        <MenuItem key={each} label={each} onClick={() => resize(each)} />
      ))}
      <hr />
      <MenuField label="Another, such as 1080x1350" action={() => 'Resize'} onSubmit={resize} />
    </Menu>
  );
}
