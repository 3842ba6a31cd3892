// A student's own points, as lessons/homework/variants.py makes them. A test holds the two together.

const plainId = student => student.normalize("NFKC").toLowerCase().replace(/\s/g, "");

function variantOf(student, question) {
  let state = 2166136261;
  for (const byte of new TextEncoder().encode(plainId(student))) state = Math.imul(state ^ byte, 16777619) >>> 0;
  function below(end) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state * end) / 2 ** 32);
  }
  const swapsAxes = below(2), signs = [2 * below(2) - 1, 2 * below(2) - 1];
  const shift = [below(5) - 2, below(5) - 2], scale = 1 + below(2), order = [...question.points.keys()];
  for (let last = order.length - 1; last > 0; last--) {
    const other = below(last + 1);
    [order[last], order[other]] = [order[other], order[last]];
  }
  function moved(place) {
    const may = move => question.moves.includes(move);
    const reflected = may("reflect") ? (swapsAxes ? place.toReversed() : place).map((own, axis) => own * signs[axis]) : place;
    return reflected.map((own, axis) => own * (may("scale") ? scale : 1) + (may("shift") ? shift[axis] : 0));
  }
  return {
    points: order.map(at => moved(question.points[at])),
    sign: order.map(at => question.sign[at]),
    weights: question.weights && order.map(at => question.weights[at]),
    at: moved(question.at),
  };
}
