// The table that sets Tonewire's figures against its peers', and the ratio that each should reach.
import os from 'node:os';
import { figure, printTable } from './table.mjs';

// The plain chain is the same mathematics with one compute pass an effect. It is a stated baseline: its
// milliseconds at 3840x2160 and 1920x1080 on two cards, and on llvmpipe a multiple of Chromium's frame.
const PLAIN_CHAIN = { H200: [1.14, 0.41], H100: [1.34, 0.47], llvmpipe: 1.69 };

/** Each row is the work, its unit, our figure, whom it is against, theirs, and the ratio to reach. */
function stackRows({ stack, placebo, gpu, 'gpu-placebo': gpuPlacebo, chromium, ffmpeg }) {
  const cpu = (workload) => stack?.stack['1280x720'][workload].frame_ms;
  const card = (size, workload = 'whole_stack') => gpu?.stack[size][workload].frame_ms;
  const taa = (size) => ['whole_stack_adaptive', 'whole_stack'].map((each) => size?.[each].passes_ms.taa);
  const [cpuTaa, cardTaa] = [taa(stack?.stack['1280x720']), taa(gpu?.stack['3840x2160'])];
  const plain = PLAIN_CHAIN[gpu?.device.match(/H[12]00/)] ?? [];
  const [whole, toneMap, regraded] = [
    'whole stack',
    'tone map + LUT + dither',
    '... when only the grade changes',
  ];
  return [
    [`${whole}, 3840x2160, GPU`, 'ms', card('3840x2160'), 'plain chain', plain[0], 2.07],
    [regraded, 'ms', card('3840x2160', 'whole_stack_regraded'), 'the row above', card('3840x2160')],
    [`${whole}, 1920x1080, GPU`, 'ms', card('1920x1080'), 'plain chain', plain[1], 2.3],
    [
      `${whole}, 720p`,
      'ms',
      cpu('whole_stack'),
      'plain chain',
      PLAIN_CHAIN.llvmpipe * chromium?.frame_ms,
      1.6,
    ],
    [regraded, 'ms', cpu('whole_stack_regraded'), 'the row above', cpu('whole_stack')],
    ['five effects, 720p', 'ms', cpu('five_effects'), 'Chromium', chromium?.frame_ms, 2],
    [`${toneMap}, 3840x2160, GPU`, 'ms', gpuPlacebo?.tonewire_ms, 'libplacebo', gpuPlacebo?.libplacebo_ms, 2],
    [`${toneMap}, 720p`, 'ms', placebo?.tonewire_ms, 'libplacebo', placebo?.libplacebo_ms, 2],
    [`${toneMap}, 720p`, 'ms', cpu('tone_map_lut_dither'), 'ffmpeg', ffmpeg?.frame_ms],
    ['adaptive TAA, 3840x2160, GPU', 'ms', cardTaa[0], 'variance TAA', cardTaa[1], 0.8],
    ['adaptive TAA, 720p', 'ms', cpuTaa[0], 'variance TAA', cpuTaa[1], 0.8],
  ];
}

function requestRows({ tonewire, chromium, gpu, sweep, ...results }) {
  const obs = [results.obs, results['obs-small']].filter(Boolean);
  const peers = { OBS: obs, Chromium: chromium ? [chromium] : [] };
  // A peer's best configuration counts, row by row.
  const row = (work, unit, pick, peer, target) => {
    const best = (unit === '/s' ? Math.max : Math.min)(...peers[peer].map(pick));
    return [work, unit, tonewire && pick(tonewire), peer, best, target];
  };
  const served = gpu?.requests['1920x1080'];
  return [
    row('set, then a 720p JPEG: five effects', 'ms', (r) => r.five_effects.p50_ms, 'Chromium', 2.5),
    [
      '... when only the vignette changes',
      'ms',
      tonewire?.five_effects_late.p50_ms,
      'the row above',
      tonewire?.five_effects.p50_ms,
    ],
    row('set, then a 720p JPEG: one filter', 'ms', (r) => r.set_then_jpeg.p50_ms, 'OBS', 2),
    row('1080p PNG', 'ms', (r) => r.png.p50_ms, 'Chromium', 3),
    row('... its size', 'MB', (r) => r.png.bytes / 1e6, 'Chromium', 0.8),
    row('1080p JPEG', 'ms', (r) => r.jpeg.p50_ms, 'Chromium', 3),
    row('`params.set` while rendering, p50', 'ms', (r) => r.set.p50_ms, 'OBS', 2),
    row('... p99', 'ms', (r) => r.set.p99_ms, 'OBS', 2),
    row("... at a slider's pace, p50", 'ms', (r) => r.spaced_set.p50_ms, 'OBS'),
    row("... at a slider's pace, p99", 'ms', (r) => r.spaced_set.p99_ms, 'OBS'),
    row('pipelined sets, 64 in flight', '/s', (r) => r.sets_per_s, 'OBS', 2),
    row("... with the client's writes gathered", '/s', (r) => r.gathered_sets_per_s, 'OBS'),
    row('start to first answer', 'ms', (r) => r.cold_start.answer_ms, 'OBS', 4),
    row('start to first screenshot, nothing cached', 'ms', (r) => r.cold_start.screenshot_ms, 'OBS', 2),
    row('... with shaders cached by an earlier run', 'ms', (r) => r.warm_start.screenshot_ms, 'OBS', 2),
    [
      'a 25-cell sweep of `courtyard`, 320x180',
      'ms',
      sweep?.sweep_ms,
      '25 exact captures',
      sweep?.captures_ms,
      3,
    ],
    row('memory (PSS), serving a 720p picture', 'MiB', (r) => r.memory_mib, 'OBS', 1),
    [
      'set, then a 1080p JPEG of the paused `courtyard`, GPU',
      'ms',
      served?.paused_set_then_jpeg.p50_ms,
      'the target',
      6,
      1,
    ],
    [
      '1080p live view, slowest of 8 viewers, GPU',
      '/s',
      served?.slowest_of_8_viewers_fps,
      'the target',
      60,
      1,
    ],
    ['... while a slider is dragged', '/s', served?.slowest_of_8_viewers_dragging_fps, 'the target', 60, 1],
  ];
}

function format([work, unit, ours, peer, theirs, target]) {
  const ratio = unit === '/s' ? ours / theirs : theirs / ours;
  const verdict = target ? `${target}x${ratio < target ? ', missed' : ''}` : '';
  return [work, figure(ours, ` ${unit}`), peer, figure(theirs, ` ${unit}`), figure(ratio, 'x'), verdict];
}

/** Prints the rows that `results` has our figure for. Returns whether every screenshot of ours was fresh. */
export function printRatios(results) {
  const rows = [...stackRows(results), ...requestRows(results)].filter(([, , ours]) => ours);
  if (!rows.length) return true;
  printTable(['work', 'Tonewire', 'against', 'theirs', 'ratio', 'target'], rows.map(format));

  const runs = Object.values(results);
  const versions = new Set(runs.map((run) => run.version).filter(Boolean));
  const stale = Object.values(results.tonewire ?? {}).reduce((sum, times) => sum + (times.stale ?? 0), 0);
  const others = Math.max(0, ...runs.map((run) => run.others_cpu_percent ?? 0));
  console.log(`Rows without "GPU": llvmpipe on ${os.cpus().length} cores (${os.cpus()[0].model}).`);
  if (results.gpu) console.log(`GPU: ${results.gpu.device}.`);
  if (versions.size) console.log(`Peers: ${[...versions].join(', ')}.`);
  if (results.tonewire) console.log(`Stale screenshots from Tonewire: ${stale}.`);
  if (others) console.log(`Other processes took up to ${Math.round(others)}% of the machine.`);
  console.log();
  return !stale;
}
