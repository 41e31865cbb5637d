export const CHANNELS = ['red', 'green', 'blue'];
export const GREY = 'grey';

/**
 * A centre's red, green and blue, in whole levels of which `unit` make one on the scale of 0 to
 * 255. A channel that was not clustered takes the mean of the others.
 */
export function colorOf(center: readonly number[], columns: readonly string[], unit = 1): number[] {
  const mean = center.reduce((sum, value) => sum + value) / center.length;
  return CHANNELS.map((channel) => {
    const value = center[columns.indexOf(channel)] ?? mean;
    return Math.round(unit * Math.min(Math.max(value, 0), 255));
  });
}
