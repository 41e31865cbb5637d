/** Small linear algebra on square row-major matrices. */

/**
 * Cholesky's factorisation, going on with whatever `mend` makes of each pivot. It finds the first
 * `width` columns of the factor, and writes them to `lower`. With an `order`, the matrix's rows and
 * columns are taken in that order.
 */
export function factorize(
  matrix: Float64Array,
  size: number,
  mend: (pivot: number, diagonal: number, i: number) => number,
  width = size,
  lower: Float64Array = new Float64Array(size * size),
  order?: Int32Array,
): Float64Array {
  // Column by column, since one column's entries need not wait for each other.
  for (let j = 0; j < width; j++) {
    const column = order ? order[j] : j;
    const diagonal = matrix[column * size + column];
    let pivot = diagonal;
    for (let k = 0; k < j; k++) pivot -= lower[j * size + k] * lower[j * size + k];
    const root = Math.sqrt(mend(pivot, diagonal, j));
    lower[j * size + j] = root;
    for (let i = j + 1; i < size; i++) {
      let rest = matrix[(order ? order[i] : i) * size + column];
      for (let k = 0; k < j; k++) rest -= lower[i * size + k] * lower[j * size + k];
      lower[i * size + j] = rest / root;
    }
  }
  return lower;
}

/**
 * The lower triangular L with L·Lᵀ = `matrix`. Undefined unless every pivot is more than `floor`
 * times its diagonal entry: a relative test, so that columns may differ in scale.
 */
export function cholesky(matrix: Float64Array, size: number, floor = 0): Float64Array | undefined {
  const lower = factorize(matrix, size, (pivot, diagonal) =>
    pivot > floor * diagonal ? pivot : NaN,
  );
  // A NaN reaches every later pivot.
  return Number.isFinite(lower[size * size - 1]) ? lower : undefined;
}

/** The W that gives data of this covariance unit variances, and 0 for columns that depend on others. */
export function whiteningFactor(covariance: Float64Array, size: number): Float64Array {
  const drop = (pivot: number, diagonal: number): number =>
    pivot > 1e-10 * diagonal ? pivot : Infinity;
  return invertLower(factorize(covariance, size, drop), size);
}

/** W(x − origin) for each row x of `values`. */
export function whiten(
  values: Float64Array,
  factor: Float64Array,
  origin: Float64Array,
): Float64Array {
  const size = origin.length;
  const whitened = new Float64Array(values.length);
  for (let row = 0; row < values.length; row += size) {
    for (let j = 0; j < size; j++) {
      let sum = 0;
      for (let d = 0; d <= j; d++) sum += factor[j * size + d] * (values[row + d] - origin[d]);
      whitened[row + j] = sum;
    }
  }
  return whitened;
}

export function invertLower(
  lower: Float64Array,
  size: number,
  inverse: Float64Array = new Float64Array(size * size),
): Float64Array {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = i === j ? 1 : 0;
      for (let k = j; k < i; k++) rest -= lower[i * size + k] * inverse[k * size + j];
      inverse[i * size + j] = rest / lower[i * size + i];
    }
  }
  return inverse;
}

/** Lᵀ·L. */
export function gram(lower: Float64Array, size: number): Float64Array {
  return symmetric(size, (i, j) => {
    let sum = 0;
    for (let k = i; k < size; k++) sum += lower[k * size + i] * lower[k * size + j];
    return sum;
  });
}

/** The trace of L·S·Lᵀ, for a symmetric S. */
export function traceOfCongruence(lower: Float64Array, matrix: Float64Array, size: number): number {
  let trace = 0;
  for (let row = 0; row < size; row++) {
    for (let a = 0, own = row * size; a <= row; a++) {
      let before = 0;
      for (let b = 0; b < a; b++) before += lower[own + b] * matrix[a * size + b];
      trace += lower[own + a] * (2 * before + lower[own + a] * matrix[a * size + a]);
    }
  }
  return trace;
}

/** L·S·Lᵀ, for a symmetric S. */
export function congruence(lower: Float64Array, matrix: Float64Array, size: number): Float64Array {
  const dot = (row: number, other: Float64Array, otherRow: number): number => {
    let sum = 0;
    for (let k = 0; k <= row; k++) sum += lower[row * size + k] * other[otherRow * size + k];
    return sum;
  };
  const left = matrix.map((_, at) => dot(Math.floor(at / size), matrix, at % size));
  return symmetric(size, (i, j) => dot(j, left, i));
}

/** An exactly symmetric matrix, from its entries with j ≤ i. */
export function symmetric(size: number, entry: (i: number, j: number) => number): Float64Array {
  const matrix = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) matrix[i * size + j] = matrix[j * size + i] = entry(i, j);
  }
  return matrix;
}

/** In another order of the columns, rounding may leave a nearly singular matrix no positive pivot. */
export function positivePivot(pivot: number, diagonal: number): number {
  return Math.max(pivot, Number.EPSILON * diagonal);
}
