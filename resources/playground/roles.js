// What a point is to a fit, as bits. A point that is bounded in any machine counts as bounded.

export const FREE = 1, BOUNDED = 2, WRONG = 4;
