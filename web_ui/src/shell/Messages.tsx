/** What the page has to say: states that last, as banners, and passing notices. */
import { link, self } from '../rpc/link';
import { info, readOnly } from '../state/daemon';
import { dismiss, notices } from '../state/notices';
import { progress } from '../state/progress';
import { IconButton } from '../widgets/IconButton';
import { RecoveryOffer } from './RecoveryOffer';

export function Banners() {
  return (
    <div class="banners" role="alert">
      {link.value === 'offline' && (
        <p class="banner bad">
          <strong>Offline</strong> The daemon does not answer. This page reconnects by itself.
        </p>
      )}
      {link.value === 'online' && readOnly.value && (
        <p class="banner">
          <strong>Read-only</strong> You can look, measure and export, but not change anything.
        </p>
      )}
      {info.value?.pass_errors.map((message) => (
        <p class="banner bad" key={message}>
          <strong>Pass error</strong> <code>{message}</code>
        </p>
      ))}
      <RecoveryOffer />
    </div>
  );
}

function Progress() {
  if (!progress.value) return null;
  const { author, method, doing, done, total } = progress.value;
  return (
    <li class="notice" data-tone="busy">
      {author !== self.value && `${author}: `}
      {doing || method}
      <progress value={done} max={total} />
    </li>
  );
}

export function Notices() {
  return (
    <ol class="notices" aria-live="polite">
      {notices.value.map(({ id, tone, text }) => (
        <li key={id} class="notice" data-tone={tone}>
          {text}
          {tone === 'error' && <IconButton icon="close" label="Dismiss" onClick={() => dismiss(id)} />}
        </li>
      ))}
      <Progress />
    </ol>
  );
}
