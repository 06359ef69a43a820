/** Moving the daemon's camera. Moves add up while a request is under way, so none is lost or queued. */
import { computed, signal } from '@preact/signals';
import { call } from '../rpc/client';
import { coalesce } from '../rpc/coalesce';
import { locked, source } from '../state/daemon';
import { report } from '../state/notices';
import { fitted, placement } from './viewport';

const DEGREES_PER_PIXEL = 0.3;

export const movable = computed(() => Boolean(source.value?.has_camera) && !locked.value);

/** While on, the wheel and a pinch move the camera too, in place of zooming. */
export const cameraTool = signal(false);
export const dollying = computed(() => movable.value && cameraTool.value);

/** A picture that fits has nowhere to pan, so a drag on it orbits. */
export const orbiting = computed(() => dollying.value || (movable.value && fitted.value));

const still = () => ({ yaw: 0, pitch: 0, right: 0, up: 0, dolly: 1 });
let move = still();

const send = coalesce(async () => {
  const { yaw, pitch, right, up, dolly } = move;
  move = still();
  await call('camera.set', { orbit: [yaw, pitch], pan: [right, up], dolly }).catch(report);
});

export function orbit(dx: number, dy: number): void {
  move.yaw -= dx * DEGREES_PER_PIXEL;
  move.pitch += dy * DEGREES_PER_PIXEL;
  send();
}

export function slide(dx: number, dy: number): void {
  move.right -= dx / placement.value.height;
  move.up += dy / placement.value.height;
  send();
}

export function approach(factor: number): void {
  move.dolly /= factor;
  send();
}

/** Back to one of the source's own cameras. */
export function chooseCamera(name: string): void {
  call('camera.set', { name }).catch(report);
}
