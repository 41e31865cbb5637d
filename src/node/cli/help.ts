export function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  gpu-em ${command}`).join('\n')}`;
}
