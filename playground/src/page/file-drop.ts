/** Calls `onFiles` with the files dropped anywhere on the page, or chosen in any file input. */
export function setUpFiles(onFiles: (files: File[]) => void): void {
  const highlight = (on: boolean): boolean => document.body.classList.toggle('dragging', on);
  document.addEventListener('dragover', (event) => {
    if (highlight(event.dataTransfer?.types.includes('Files') ?? false)) event.preventDefault();
  });
  document.addEventListener('dragleave', () => highlight(false));
  document.addEventListener('drop', (event) => {
    highlight(false);
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    onFiles([...event.dataTransfer.files]);
  });
  for (const input of document.querySelectorAll<HTMLInputElement>('[type=file]')) {
    input.addEventListener('input', (event) => {
      // The form has not changed until the file is found to be good.
      event.stopPropagation();
      if (input.files?.length) onFiles([...input.files]);
      // So that the same file can be chosen again.
      input.value = '';
    });
  }
}

export function onlyFile(files: readonly File[]): File {
  if (files.length > 1) throw new Error('This tab opens one file at a time.');
  return files[0];
}
