// What a point is to a fit, as bits. A point that is free in any machine is drawn as free.

export const FREE = 1, BOUNDED = 2, WRONG = 4;
