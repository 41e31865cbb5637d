/** An `ImageData` of one row, from runs of `[pixels, red, green, blue, alpha = 255]`. */
export function imageOf(...runs) {
  const values = runs.flatMap(([length, red, green, blue, alpha = 255]) =>
    Array.from({ length }, () => [red, green, blue, alpha]).flat(),
  );
  return { data: Uint8ClampedArray.from(values), width: values.length / 4, height: 1 };
}

const product = (matrix, vector) =>
  matrix.map((row) => row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2]);

const TO_XYZ = [
  [0.4123908, 0.3575843, 0.1804808],
  [0.212639, 0.7151687, 0.0721923],
  [0.0193308, 0.1191948, 0.9505322],
];
const TO_CONES = [
  [0.8190224, 0.3619063, -0.1288738],
  [0.0329837, 0.9292869, 0.0361447],
  [0.0481772, 0.2642395, 0.6335478],
];
const TO_LAB = [
  [0.2104543, 0.7936178, -0.004072],
  [1.9779985, -2.4285922, 0.4505937],
  [0.025904, 0.7827717, -0.8086758],
];

/** OKLab by way of XYZ, which is not the library's way. */
export function oklab(rgb) {
  const light = Array.from(rgb, (level) =>
    level <= 10 ? level / 255 / 12.92 : ((level / 255 + 0.055) / 1.055) ** 2.4,
  );
  return product(TO_LAB, product(TO_CONES, product(TO_XYZ, light)).map(Math.cbrt));
}

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

/** Each pixel in OKLab. */
export const pointsOf = ({ data }) =>
  Array.from({ length: data.length / 4 }, (_, i) => oklab(data.subarray(4 * i, 4 * i + 3)));

/** The mean distance from each of `points` to the nearest of some sRGB colours. */
export function meanError(points, colors) {
  const centers = colors.map(oklab);
  const errorOf = (point) =>
    centers.reduce((least, center) => Math.min(least, distance(point, center)), Infinity);
  return points.reduce((sum, point) => sum + errorOf(point), 0) / points.length;
}
