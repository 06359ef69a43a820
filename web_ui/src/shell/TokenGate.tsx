import { connect } from '../rpc/link';
import { keepToken, token } from '../rpc/token';
import { MenuField } from '../widgets/Menu';

function submit(text: string): void {
  keepToken(text);
  connect();
}

export function TokenGate() {
  return (
    <main class="cover">
      <div class="card">
        <h2>{token() ? 'The daemon refused this token' : 'This page needs the daemon’s token'}</h2>
        <p>
          Run <code>tonewire url</code> where the daemon runs, and open the link that it prints, or paste it
          here. The token changes when the daemon starts, unless <code>TONEWIRE_TOKEN</code> is set.
        </p>
        <MenuField label="Link or token" action={() => 'Connect'} onSubmit={submit} />
      </div>
    </main>
  );
}
