// @ts-check
for (const input of document.querySelectorAll('input')) {
  input.addEventListener('input', () => input.parentElement?.style.setProperty('--at', `${input.value}%`));
}

// The patch is given in the whole picture's pixels, whatever size that is shown at.
for (const mark of document.querySelectorAll('i')) {
  const size = mark.parentElement?.querySelector('img')?.dataset;
  const [x = 0, y = 0, width = 0, height = 0] = mark.dataset.patch?.split(',').map(Number) ?? [];
  mark.style.left = `${(100 * x) / Number(size?.width)}%`;
  mark.style.top = `${(100 * y) / Number(size?.height)}%`;
  mark.style.width = `${(100 * width) / Number(size?.width)}%`;
  mark.style.height = `${(100 * height) / Number(size?.height)}%`;
}
