// Spherical k-means, c-means and mean shift from their textbook formulas, by dot products and angles.
const sum = (values) => values.reduce((a, b) => a + b, 0);
const dot = (a, b) => sum(a.map((value, d) => value * b[d]));
const radians = (degrees) => (degrees * Math.PI) / 180;

export const unit = (row) => row.map((value) => value / Math.hypot(...row));
export const cosineDistance = (a, b) => 1 - dot(unit(a), unit(b));

export function kilometres([latitudeA, longitudeA], [latitudeB, longitudeB]) {
  const haversine = (degrees) => Math.sin(radians(degrees) / 2) ** 2;
  const narrowing = Math.cos(radians(latitudeA)) * Math.cos(radians(latitudeB));
  const share = haversine(latitudeB - latitudeA) + narrowing * haversine(longitudeB - longitudeA);
  return 2 * 6371.0088 * Math.asin(Math.sqrt(share));
}

function meanDirection(rows, shares) {
  const units = rows.map(unit);
  return unit(rows[0].map((_, d) => sum(units.map((row, i) => shares[i] * row[d]))));
}

export function nearestOf(row, centers, distance = cosineDistance) {
  const distances = centers.map((center) => distance(row, center));
  return distances.indexOf(Math.min(...distances));
}

export function kMeansStep(rows, weights, centers) {
  const labels = rows.map((row) => nearestOf(row, centers));
  const sharesOf = (k) => weights.map((weight, i) => (labels[i] === k ? weight : 0));
  return centers.map((_, k) => meanDirection(rows, sharesOf(k)));
}

/** With a fuzziness of 2. */
export function memberships(row, centers) {
  const closeness = centers.map((center) => 1 / cosineDistance(row, center));
  return closeness.map((own) => own / sum(closeness));
}

export function cMeansStep(rows, weights, centers) {
  const all = rows.map((row) => memberships(row, centers));
  const sharesOf = (k) => weights.map((weight, i) => weight * all[i][k] ** 2);
  return centers.map((_, k) => meanDirection(rows, sharesOf(k)));
}

export function meanShiftStep(rows, weights, points, bandwidth) {
  const sharesOf = (point) =>
    rows.map((row, i) => weights[i] * Math.exp(-cosineDistance(row, point) / (2 * bandwidth)));
  return points.map((point) => meanDirection(rows, sharesOf(point)));
}
