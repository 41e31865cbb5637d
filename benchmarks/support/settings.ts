export const FULL = process.argv.includes('--full') || process.env.FULL === '1';

/** Tests the suites themselves: tiny sizes, no warm-up, and software renderers in place of GPUs. */
export const SMOKE = process.env.SMOKE === '1';

export const RESULTS = process.env.RESULTS ?? (SMOKE ? undefined : 'benchmarks/results');

/** A tenth of the rows keeps the default run to a few minutes. */
export const scaled = (rows) => Math.ceil(rows / (SMOKE ? 500 : FULL ? 1 : 10));

/** Milliseconds of work before timing, and of timing. A resting GPU takes a second to raise its clock. */
export const PACE = SMOKE ? { warmUp: 0, timed: 0 } : { warmUp: 1000, timed: 300 };

/** The pace of a sweep's point number `index`: the later ones find the clock already up. */
export const paceOf = (index) => (SMOKE || index === 0 ? PACE : { warmUp: 250, timed: 150 });
