import { untracked } from '@preact/signals';

/**
 * Wraps a job so that one runs at a time. Calls that arrive meanwhile become a single further run, so a slow
 * daemon or link is asked for the newest state only, and no queue builds up. The job handles its own errors.
 */
export function coalesce(job: () => Promise<void>): () => void {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await untracked(job);
      }
    } finally {
      running = false;
    }
  };
}

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
