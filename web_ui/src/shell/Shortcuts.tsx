import { showingShortcuts } from '../state/layout';
import { IconButton } from '../widgets/IconButton';
import { shortcuts } from './keys';

function close(): void {
  showingShortcuts.value = false;
}

const showModal = (dialog: HTMLDialogElement | null) => dialog?.showModal();

export function Shortcuts() {
  if (!showingShortcuts.value) return null;
  return (
    <dialog class="card shortcuts" aria-label="Shortcuts" ref={showModal} onClose={close}>
      <header>
        <h2>Shortcuts</h2>
        <IconButton icon="close" label="Close" onClick={close} />
      </header>
      <table>
        <tbody>
          {shortcuts.map(({ keys, help }) => (
            <tr key={help}>
              <th scope="row">{help}</th>
              <td>
                {keys.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </dialog>
  );
}
