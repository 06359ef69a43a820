/** Choices that are the same on every run: `random()` is in 0..1, and `pick` takes one of its arguments. */
export function seeded(seed) {
  let state = seed;
  function random() {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  }
  return { random, pick: (...items) => items[Math.floor(random() * items.length)] };
}
