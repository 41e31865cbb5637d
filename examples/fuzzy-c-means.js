// Groups customers by visits and spending. The diagonal metric makes the two units comparable.
import { FuzzyCMeans } from 'gpu-em';

const customers = [[1, 120], [2, 150], [3, 90], [11, 900], [12, 1100], [14, 950]];
const cMeans = await new FuzzyCMeans({ nClusters: 2, metric: 'diagonal' }).fit(customers);
console.log('centres', cMeans.centers);
console.log('a customer in between', (await cMeans.memberships([[6, 500]])).getRow(0));
