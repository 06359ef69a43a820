import { Activity } from '../activity/Activity';
import { Controls } from '../controls/Controls';
import { DropZone } from '../files/DropZone';
import { link } from '../rpc/link';
import { dockHeight, panel } from '../state/layout';
import { Transport } from '../viewer/Transport';
import { ViewBar } from '../viewer/ViewBar';
import { Viewer } from '../viewer/Viewer';
import { Dock } from './Dock';
import { Banners, Notices } from './Messages';
import { Shortcuts } from './Shortcuts';
import { TokenGate } from './TokenGate';
import { TopBar } from './TopBar';

export function App() {
  if (link.value === 'unauthorized') return <TokenGate />;
  return (
    <div
      class="app"
      data-link={link.value}
      data-panel={panel.value}
      style={{ '--dock-share': dockHeight.value }}
    >
      <TopBar />
      <Banners />
      <main class="stage">
        <ViewBar />
        <Viewer>
          <Notices />
        </Viewer>
        <Transport />
      </main>
      <Controls />
      <Dock />
      <Activity />
      <Shortcuts />
      <DropZone />
    </div>
  );
}
