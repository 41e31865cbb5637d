// Finds busy hours in a list of times, without being told how many there are.
import { MeanShift } from 'gpu-em';

const hours = [7.5, 8, 8.1, 8.4, 9, 12, 12.3, 12.4, 17, 17.5, 17.6, 18, 18.2, 18.9];
const meanShift = await new MeanShift({ bandwidth: 1 }).fit(hours);
console.log('peaks', meanShift.centers.flat());
console.log('labels', meanShift.labels);
