/** Calls `onFile` with a file dropped anywhere on the page, or chosen in any file input. */
export function setUpFiles(onFile: (file: File) => void): void {
  const highlight = (on: boolean): boolean => document.body.classList.toggle('dragging', on);
  document.addEventListener('dragover', (event) => {
    if (highlight(event.dataTransfer?.types.includes('Files') ?? false)) event.preventDefault();
  });
  document.addEventListener('dragleave', () => highlight(false));
  document.addEventListener('drop', (event) => {
    highlight(false);
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    onFile(file);
  });
  for (const input of document.querySelectorAll<HTMLInputElement>('[type=file]')) {
    input.addEventListener('change', (event) => {
      event.stopPropagation();
      if (input.files?.[0]) onFile(input.files[0]);
      // So that the same file can be chosen again.
      input.value = '';
    });
  }
}
