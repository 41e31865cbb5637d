/** The 4×4 result of `multiply`. */
export const PRODUCT = <i32>memory.data(128, 16);

export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

/** AᵀB, where A and B have `height` rows of four. The sixteen sums stay in registers. */
export function multiply(a: i32, b: i32, height: i32): void {
  const zero = f64x2.splat(0);
  let left0 = zero;
  let left1 = zero;
  let left2 = zero;
  let left3 = zero;
  let right0 = zero;
  let right1 = zero;
  let right2 = zero;
  let right3 = zero;
  const end = a + 32 * height;
  do {
    const left = v128.load(b);
    const right = v128.load(b, 16);
    const a0 = v128.load64_splat(a);
    left0 = addProduct(left0, a0, left);
    right0 = addProduct(right0, a0, right);
    const a1 = v128.load64_splat(a, 8);
    left1 = addProduct(left1, a1, left);
    right1 = addProduct(right1, a1, right);
    const a2 = v128.load64_splat(a, 16);
    left2 = addProduct(left2, a2, left);
    right2 = addProduct(right2, a2, right);
    const a3 = v128.load64_splat(a, 24);
    left3 = addProduct(left3, a3, left);
    right3 = addProduct(right3, a3, right);
    a += 32;
    b += 32;
  } while (a < end);
  v128.store(PRODUCT, left0);
  v128.store(PRODUCT, right0, 16);
  v128.store(PRODUCT, left1, 32);
  v128.store(PRODUCT, right1, 48);
  v128.store(PRODUCT, left2, 64);
  v128.store(PRODUCT, right2, 80);
  v128.store(PRODUCT, left3, 96);
  v128.store(PRODUCT, right3, 112);
}
