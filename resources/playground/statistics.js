// Sums over short lists.

export const total = values => values.reduce((sum, value) => sum + value, 0);
export const mean = values => total(values) / values.length;
export const lowest = values => values.reduce((least, value) => Math.min(least, value), Infinity);
export const highest = values => values.reduce((most, value) => Math.max(most, value), -Infinity);
export const range = count => Array.from({ length: count }, (_, at) => at);

/** With the divisor n. It is exactly 0 where all are the same. */
export function deviation(values) {
  const offsets = values.map(value => value - values[0]), centre = mean(offsets);
  return values.length ? Math.sqrt(mean(offsets.map(value => (value - centre) ** 2))) : 0;
}
