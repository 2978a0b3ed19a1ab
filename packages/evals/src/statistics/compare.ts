/** A case's trials, without those that are errors. */
export interface Tally {
  passed: number;
  failed: number;
}

export interface CaseChange {
  id: string;
  before: Tally;
  after: Tally;
  /** Too large for noise by itself, however the other cases went. */
  isSignificant: boolean;
}

export interface Comparison {
  /** `same`: the difference is one that noise can explain. */
  verdict: "worse" | "better" | "same";
  /** pass^1 over the cases that both have. Null if they have none in common. */
  before: number | null;
  after: number | null;
  /** If nothing had changed, the chance of passing as few trials as this, or fewer. */
  pWorse: number;
  /** The same, of passing as many or more. */
  pBetter: number;
  /** The cases whose pass rate differs, the largest fall first. */
  changed: CaseChange[];
  /** The ids of the cases that only this run has, and that only the baseline has. */
  added: string[];
  removed: string[];
}

/** For the total, and as much again for all single cases together. So noise is called "worse" in at most 5% of runs. */
const ALPHA = 0.025;
/** Less likely totals are dropped, so that the work does not grow with the square of the trials. */
const NEGLIGIBLE = 1e-15;

/** The chance of each total, from `least` up. */
interface Distribution {
  least: number;
  chances: number[];
}

/**
 * An exact permutation test, case by case. If nothing has changed, any of a case's trials could as well have been in
 * the other run. That gives the chance of each number of passes in this run, with no sampling and no approximation.
 */
export function compare(baseline: ReadonlyMap<string, Tally>, current: ReadonlyMap<string, Tally>): Comparison {
  const isGraded = (tally: Tally | undefined): tally is Tally => tally !== undefined && sizeOf(tally) > 0;
  const pairs = [...current].flatMap(([id, after]) => {
    const before = baseline.get(id);
    return isGraded(before) && isGraded(after) ? { id, before, after, passes: passesByChance(before, after) } : [];
  });
  const total = pairs.map(({ passes }) => passes).reduce(add, { least: 0, chances: [1] });
  const [pWorse, pBetter] = tailsOf(total, sum(pairs.map(({ after }) => after.passed)));

  const alphaEach = ALPHA / testsAmong(pairs.map(({ passes }) => passes));
  const changed = pairs
    .filter((pair) => riseOf(pair) !== 0)
    .map(({ passes, ...pair }) => ({
      ...pair,
      isSignificant: Math.min(...tailsOf(passes, pair.after.passed)) <= alphaEach,
    }))
    .sort((a, b) => riseOf(a) - riseOf(b));
  const significant = changed.filter(({ isSignificant }) => isSignificant).map(riseOf);
  const isWorse = pWorse <= ALPHA || significant.some((rise) => rise < 0);
  const mean = (side: "before" | "after"): number | null =>
    pairs.length === 0 ? null : sum(pairs.map((pair) => rateOf(pair[side]))) / pairs.length;
  return {
    verdict: isWorse ? "worse" : pBetter <= ALPHA || significant.length > 0 ? "better" : "same",
    before: mean("before"),
    after: mean("after"),
    pWorse,
    pBetter,
    changed,
    added: [...current.keys()].filter((id) => !isGraded(baseline.get(id))),
    removed: [...baseline.keys()].filter((id) => !current.has(id)),
  };
}

/**
 * How many single cases share the risk of a false alarm. One that could not reach the threshold with any split of its
 * trials takes no share, which is Tarone's correction.
 */
function testsAmong(cases: readonly Distribution[]): number {
  const least = cases
    .map(({ chances }) => Math.min(chances[0] as number, chances.at(-1) as number))
    .sort((a, b) => a - b);
  let tests = 1;
  while ((least[tests] ?? 1) <= ALPHA / tests) tests++;
  return tests;
}

/** How many passes this run gets when it draws its trials from those of both runs: the hypergeometric distribution. */
function passesByChance(before: Tally, after: Tally): Distribution {
  const [passed, failed, drawn] = [before.passed + after.passed, before.failed + after.failed, sizeOf(after)];
  const least = Math.max(drawn - failed, 0);
  // In logarithms, since the binomial coefficients of a thousand trials do not fit a number.
  const logs = [0];
  for (let n = least; n < Math.min(passed, drawn); n++)
    logs.push((logs.at(-1) as number) + Math.log(((passed - n) * (drawn - n)) / ((n + 1) * (failed - drawn + n + 1))));
  const top = Math.max(...logs);
  const weights = logs.map((log) => Math.exp(log - top));
  const whole = sum(weights);
  return { least, chances: weights.map((weight) => weight / whole) };
}

function add(a: Distribution, b: Distribution): Distribution {
  const chances = new Array<number>(a.chances.length + b.chances.length - 1).fill(0);
  for (const [j, y] of b.chances.entries())
    for (let i = 0; i < a.chances.length; i++)
      chances[i + j] = (chances[i + j] as number) + (a.chances[i] as number) * y;
  const counts = (chance: number): boolean => chance > NEGLIGIBLE;
  const from = chances.findIndex(counts);
  return { least: a.least + b.least + from, chances: chances.slice(from, chances.findLastIndex(counts) + 1) };
}

/** The chances of at most, and of at least, this many. */
function tailsOf({ least, chances }: Distribution, seen: number): [number, number] {
  const tail = (isIn: (total: number) => boolean): number =>
    Math.min(sum(chances.filter((_, at) => isIn(least + at))), 1);
  return [tail((total) => total <= seen), tail((total) => total >= seen)];
}

function riseOf({ before, after }: { before: Tally; after: Tally }): number {
  return rateOf(after) - rateOf(before);
}

function rateOf(tally: Tally): number {
  return tally.passed / sizeOf(tally);
}

export function sizeOf({ passed, failed }: Tally): number {
  return passed + failed;
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}
