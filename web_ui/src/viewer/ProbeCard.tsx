import { targets } from '../state/daemon';
import { srgb } from '../widgets/color';
import { IconButton } from '../widgets/IconButton';
import { Swatch } from '../widgets/Swatch';
import { pinnedPicture } from './compare';
import { held, reading, toggleHold } from './probe';
import { target } from './stream';
import { output, placement, room } from './viewport';

type Channels = (number | null)[];

/** A fixed width, so that the columns hold still under a moving pointer. */
function figure(value: number | null): string {
  if (value === null) return 'NaN/∞';
  const size = Math.abs(value);
  if (size > 0 && size < 0.00005) return value.toExponential(0);
  return value.toFixed(size < 10 ? 4 : size < 1000 ? 2 : 0);
}

function colorOf(name: string, channels: Channels): string {
  const kind = targets.value?.targets.find((each) => each.name === name)?.kind;
  if (kind === 'depth' || kind === 'motion') return 'transparent';
  const [r = 0, g = r, b = r] = channels.map((value) => (kind === 'color' ? srgb(value ?? 0) : (value ?? 0)));
  return `rgb(${255 * r} ${255 * g} ${255 * b})`;
}

export function ProbeCard() {
  if (!reading.value) return null;
  const { x, y, frame, values } = reading.value;
  const across = placement.value.x + (x / output.value.width) * placement.value.width;
  const classes = ['chip probe', across > room.value.width / 2 && 'aside', held.value && 'held'];
  return (
    <section class={classes.filter(Boolean).join(' ')} aria-label="Pixel">
      <header>
        <code>
          {x}, {y}
        </code>
        <span class="spacer" />
        <span class="hint">
          {pinnedPicture.value && 'B · '}frame {frame}
        </span>
        {held.value && (
          <IconButton icon="close" label="Let go of the pixel" shortcut="Escape" onClick={toggleHold} />
        )}
      </header>
      <table>
        <tbody>
          {Object.entries(values).map(([name, channels]) => (
            <tr key={name} aria-current={name === target.value}>
              <th scope="row">
                <Swatch color={colorOf(name, channels)} />
                {name}
              </th>
              {channels.slice(0, 3).map((value, channel) => (
                <td key={channel}>{figure(value)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
