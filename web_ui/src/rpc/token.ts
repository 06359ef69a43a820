/** The daemon's token. It comes in the link, and is kept for this tab only. */
const KEY = 'tonewire.token';

export const token = (): string | null => sessionStorage.getItem(KEY);

/** Takes a whole link, or the bare token. */
export function keepToken(text: string): void {
  const inLink = new URLSearchParams(text.split('#')[1]).get('token');
  sessionStorage.setItem(KEY, inLink ?? text.trim());
}

/** Takes it out of the address bar too, where a screenshot or a shared screen would give it away. */
export function takeTokenFromAddress(): boolean {
  if (!new URLSearchParams(location.hash.slice(1)).has('token')) return false;
  keepToken(location.hash);
  history.replaceState(null, '', location.pathname + location.search);
  return true;
}

/** One of the daemon's routes. It is relative, so the page works under a proxy's prefix. */
export function route(path: string, query: Record<string, string> = {}): URL {
  return new URL(`${path}?${new URLSearchParams(query)}`, location.href);
}

export function post(url: URL, body: BodyInit, type: string): Promise<Response> {
  const headers = { authorization: `Bearer ${token()}`, 'content-type': type };
  return fetch(url, { method: 'POST', headers, body });
}
