/** Passing messages: what failed, what was done, and what is under way. */
import { signal } from '@preact/signals';
import { messageOf } from '../rpc/client';

export interface Notice {
  id: number;
  tone: 'done' | 'busy' | 'error';
  text: string;
}

const MOST_NOTICES = 4;
const LIFETIME_MS = { done: 4000, error: 15_000 };

export const notices = signal<Notice[]>([]);
let lastId = 0;

export function dismiss(id: number): void {
  notices.value = notices.value.filter((notice) => notice.id !== id);
}

export function tell(tone: Notice['tone'], text: string): number {
  const id = ++lastId;
  const others = notices.value.filter((notice) => notice.text !== text);
  notices.value = [...others, { id, tone, text }].slice(-MOST_NOTICES);
  if (tone !== 'busy') setTimeout(() => dismiss(id), LIFETIME_MS[tone]);
  return id;
}

export function report(error: unknown): void {
  tell('error', messageOf(error));
}

/** Says what is under way until it ends, and then why if it failed. */
export async function during(text: string, work: () => Promise<unknown>): Promise<void> {
  const id = tell('busy', text);
  await work().catch(report);
  dismiss(id);
}
