// Benchmarks print Markdown, which reads well in a terminal and can be pasted into the docs.

/** Three significant digits, or a dash for what was not measured. */
export function figure(value, unit = '') {
  return Number.isFinite(value)
    ? `${value.toLocaleString('en', { maximumSignificantDigits: 3 })}${unit}`
    : '-';
}

export function printTable(header, rows) {
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((row) => row[column].length)));
  const rule = widths.map((width) => '-'.repeat(width));
  for (const row of [header, rule, ...rows])
    console.log(`| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
  console.log();
}

/** Any benchmark's JSON: a row for each object that holds figures. */
export function printFigures(title, json) {
  const rows = (path, object) => {
    const entries = Object.entries(object);
    const own = entries.filter(([, value]) => typeof value !== 'object');
    const text = own.map(([key, value]) => `${key} ${typeof value === 'number' ? figure(value) : value}`);
    const below = entries.filter((entry) => !own.includes(entry));
    return [
      ...(own.length ? [[path.join(' / '), text.join(', ')]] : []),
      ...below.flatMap(([key, value]) => rows([...path, key], value ?? {})),
    ];
  };
  printTable([title, 'figures'], rows([], json));
}
