// Draws a question's numbered points on squared paper.

const SIDE = 400, EDGE = 30;

function graphPaper({ points, sign }) {
  const ends = [0, 1].map(axis => [Math.min(...points.map(own => own[axis])), Math.max(...points.map(own => own[axis]))]);
  const span = Math.max(...ends.map(([low, high]) => high - low)) || 1, power = 10 ** Math.floor(Math.log10(span / 4));
  const square = [1, 2, 5, 10].map(times => times * power).find(own => span / own <= 8);
  const [left, bottom] = ends.map(([low]) => Math.floor(low / square) - 1);
  const [across, up] = ends.map(([, high], axis) => Math.ceil(high / square) + 1 - [left, bottom][axis]);
  const unit = (SIDE - 2 * EDGE) / Math.max(across, up), height = up * unit + 1.5 * EDGE;
  const x = squares => 1.5 * EDGE + (squares - left) * unit, y = squares => height - EDGE - (squares - bottom) * unit;
  const lines = (count, first, draw) => Array.from({ length: count + 1 }, (_, at) => draw(first + at, first + at ? "rule" : "axis"));
  const marks = points.map(([one, other], at) => {
    const shape = sign[at] > 0 ? '<rect class="plus" x="-6" y="-6" width="12" height="12"/>' : '<circle class="minus" r="6.5"/>';
    return `<g transform="translate(${x(one / square)} ${y(other / square)})">${shape}<text class="number" x="14" y="-8">${at + 1}</text></g>`;
  });
  return `<svg viewBox="0 0 ${across * unit + 2 * EDGE} ${height}" role="img" aria-label="The points of the table, on a grid">${[
    ...lines(across, left, (at, kind) => `<path class="${kind}" d="M${x(at)} ${y(bottom)}V${y(bottom + up)}"/><text x="${x(at)}" y="${y(bottom) + 18}">${spelt(at * square)}</text>`),
    ...lines(up, bottom, (at, kind) => `<path class="${kind}" d="M${x(left)} ${y(at)}H${x(left + across)}"/><text x="${x(left) - 18}" y="${y(at) + 4}">${spelt(at * square)}</text>`),
    ...marks,
  ].join("")}</svg>`;
}
