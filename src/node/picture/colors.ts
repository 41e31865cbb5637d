export const CHANNELS = ['red', 'green', 'blue'];
export const GREY = 'grey';

/** A centre's red, green and blue. A channel that was not clustered takes the mean of the others. */
export function colorOf(center: readonly number[], columns: readonly string[]): number[] {
  const mean = center.reduce((sum, value) => sum + value) / center.length;
  return CHANNELS.map((channel) => {
    const value = center[columns.indexOf(channel)] ?? mean;
    return Math.round(Math.min(Math.max(value, 0), 255));
  });
}

export function hexOf(color: number[]): string {
  return `#${Buffer.from(color).toString('hex')}`;
}
