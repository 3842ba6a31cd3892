// Between the data's units and the canvas's pixels.

export class Viewport {
  /** It shows at least `wanted`. `em` is the height of its text. */
  constructor(width, height, wanted, equalAspect, em) {
    this.em = em;
    this.left = 3.6 * em;
    this.top = 0.3 * em;
    this.width = Math.max(width - this.left - 0.6 * em, 10);
    this.height = Math.max(height - this.top - 2.9 * em, 10);
    const across = (wanted.right - wanted.left) / this.width, up = (wanted.top - wanted.bottom) / this.height;
    this.unit = equalAspect ? [Math.max(across, up), Math.max(across, up)] : [across, up]; // of a pixel
    const x = wanted.left / 2 + wanted.right / 2, y = wanted.bottom / 2 + wanted.top / 2;
    const halfWidth = (this.unit[0] * this.width) / 2, halfHeight = (this.unit[1] * this.height) / 2;
    this.bounds = { left: x - halfWidth, right: x + halfWidth, bottom: y - halfHeight, top: y + halfHeight };
  }

  across(x) {
    return this.left + (x - this.bounds.left) / this.unit[0];
  }

  down(y) {
    return this.top + (this.bounds.top - y) / this.unit[1];
  }

  holds(across, down) {
    return across >= this.left && across <= this.left + this.width && down >= this.top && down <= this.top + this.height;
  }

  /** The nearest place in the plot, with no more digits than a pixel can tell. */
  place(across, down) {
    const exact = [
      this.bounds.left + Math.min(Math.max(across - this.left, 0), this.width) * this.unit[0],
      this.bounds.top - Math.min(Math.max(down - this.top, 0), this.height) * this.unit[1],
    ];
    const [x, y] = exact.map((own, at) => Number(own.toFixed(Math.min(Math.max(1 - Math.floor(Math.log10(this.unit[at])), 0), 100))));
    return { x, y };
  }

  /** Round values between two ends, some `gap` apart or more. */
  static ticks(low, high, gap) {
    const power = 10 ** Math.floor(Math.log10(gap)), step = power * [1, 2, 5, 10].find(own => own * power >= gap), first = Math.ceil(low / step);
    return Array.from({ length: Math.min(Math.max(Math.floor(high / step) - first + 1, 0), 50) }, (_, at) => (first + at) * step);
  }
}
