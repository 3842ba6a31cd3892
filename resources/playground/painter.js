// Draws the picture as the window does.
import { number } from "./phrases.js";
import { BOUNDED, FREE, WRONG } from "./roles.js";
import { range } from "./statistics.js";
import { Viewport } from "./viewport.js";

// Corners, the turn of the first in degrees, the outer radius, and for a star the inner one.
const SHAPES = [
  [0, 0, 1, 0], [4, 45, 1.25, 0], [3, 0, 1.4, 0], [4, 0, 1.3, 0], [3, 180, 1.4, 0],
  [5, 0, 1.45, 0.7], [5, 0, 1.15, 0], [4, 0, 1.5, 0.6], [3, 90, 1.4, 0], [3, 270, 1.4, 0],
];

/** The colours that the style sheet has given an element. */
export function themeOf(element) {
  const style = getComputedStyle(element), read = name => style.getPropertyValue(`--${name}`).trim();
  const named = Object.fromEntries(["paper", "ink", "muted", "rule", "accent", "tint"].map(name => [name, read(name)]));
  return { ...named, classes: read("classes").split(/\s+/), font: style.fontFamily, em: Number.parseFloat(style.fontSize) * 0.9 };
}

/** A class's marker as SVG path data, about the origin. */
export function markerPath(slot, radius) {
  const [corners, turn, outer, inner] = SHAPES[slot], count = inner ? 2 * corners : corners;
  if (!corners) return `M${radius} 0A${radius} ${radius} 0 1 0 ${-radius} 0A${radius} ${radius} 0 1 0 ${radius} 0`;
  const corner = at => {
    const angle = Math.PI * (turn / 180 + (2 * at) / count), reach = radius * (inner && at % 2 ? inner : outer);
    return `${Math.sin(angle) * reach} ${-Math.cos(angle) * reach}`;
  };
  return `M${range(count).map(corner).join("L")}Z`;
}

export const markerRadius = (count, em) => (em / 12) * Math.min(Math.max(9 - 1.9 * Math.log10(count + 1), 2.6), 6);

export class Painter {
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.tiles = document.createElement("canvas");
    this.tiled = [];
  }

  /** `roles` is by the point's id, since a fit can be one edit behind. */
  paint({ scene, viewport, theme, field, roles, selected, cursor }) {
    const { pen, canvas } = this, ratio = canvas.width / canvas.clientWidth, { left, top, width, height } = viewport;
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.fillStyle = theme.paper;
    pen.fillRect(0, 0, canvas.clientWidth, canvas.clientHeight + 1);
    pen.save();
    pen.beginPath();
    pen.rect(left, top, width, height);
    pen.clip();
    if (field) this.paintField(field, viewport, theme);
    this.paintPoints(scene, viewport, theme, roles, selected);
    if (cursor) {
      const x = viewport.across(cursor.x), y = viewport.down(cursor.y), arm = viewport.em;
      this.stroke(new Path2D(`M${x - arm} ${y}h${2 * arm}M${x} ${y - arm}v${2 * arm}`), theme.accent, 2);
    }
    pen.restore();
    this.paintAxes(scene, viewport, theme);
  }

  stroke(path, colour, width, dashes = [], opacity = 1) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width, globalAlpha: opacity, lineJoin: "round" }).setLineDash(dashes);
    this.pen.stroke(path);
    this.pen.globalAlpha = 1;
  }

  paintField(field, viewport, theme) {
    const { pen } = this, { bounds, columns, rows } = field, scale = viewport.em / 12;
    const path = lines => {
      const own = new Path2D();
      for (const line of lines) {
        for (let at = 0; at < line.length; at += 2) own[at ? "lineTo" : "moveTo"](viewport.across(line[at]), Math.min(Math.max(viewport.down(line[at + 1]), -1e4), 1e4));
      }
      return own;
    };
    if (field.slots) {
      const left = viewport.across(bounds.left), top = viewport.down(bounds.top);
      pen.drawImage(this.shading(field, theme), 0.5, 0.5, columns - 1, rows - 1, left, top, viewport.across(bounds.right) - left, viewport.down(bounds.bottom) - top);
    } else {
      const [below, above] = field.margins, back = range(columns).flatMap(at => above.slice(2 * (columns - 1 - at), 2 * (columns - at)));
      Object.assign(pen, { fillStyle: theme.classes[0], globalAlpha: 0.16 }).fill(path([below.concat(back)]));
    }
    this.stroke(path(field.margins), theme.ink, 1.1 * scale, [6 * scale, 4 * scale], 0.65);
    this.stroke(path(field.boundary), theme.ink, 2.2 * scale);
  }

  shading(field, theme) {
    if (this.tiled[0] === field && this.tiled[1] === theme) return this.tiles;
    const { columns, rows, slots, levels } = field, image = new ImageData(columns, rows), tint = 255 * Number(theme.tint);
    const colours = theme.classes.map(own => [1, 3, 5].map(at => Number.parseInt(own.slice(at, at + 2), 16)));
    for (let at = 0; at < slots.length; at++) {
      image.data.set(colours[Math.max(slots[at], 0)], 4 * at);
      image.data[4 * at + 3] = slots[at] < 0 ? 0 : tint * (0.11 + 0.23 * Math.sin((levels[at] * Math.PI) / 2));
    }
    Object.assign(this.tiles, { width: columns, height: rows }).getContext("2d").putImageData(image, 0, 0);
    this.tiled = [field, theme];
    return this.tiles;
  }

  paintPoints(scene, viewport, theme, roles, selected) {
    const { pen } = this, radius = markerRadius(scene.points.length, viewport.em), line = Math.max(0.7, radius / 4.5), arm = 0.75 * radius;
    const shapes = scene.classes.map((_, slot) => new Path2D(markerPath(slot, 1.05 * radius))), hasClasses = scene.settings.task === "classify";
    const ring = reach => new Path2D(markerPath(0, reach)), free = ring(1.5 * radius + 2), bounded = ring(1.5 * radius + 1);
    const cross = new Path2D(`M${-arm} ${-arm}L${arm} ${arm}M${-arm} ${arm}L${arm} ${-arm}`), plain = pen.getTransform();
    for (const { id, x, y, slot: own } of scene.points) {
      const slot = hasClasses ? own : 0, role = roles?.get(id) ?? 0;
      pen.translate(viewport.across(x), viewport.down(y));
      Object.assign(pen, { fillStyle: theme.classes[slot] }).fill(shapes[slot]);
      this.stroke(shapes[slot], theme.paper, 0.9 * line, [], 0.85);
      if (role & FREE) this.stroke(free, theme.ink, 1.7 * line);
      else if (role & BOUNDED) this.stroke(bounded, theme.ink, 0.9 * line, [], radius > 3 ? 0.55 : 0.3);
      if (role & WRONG) this.stroke(cross, theme.ink, 1.4 * line);
      if (id === selected) this.stroke(ring(2 * radius + 5), theme.accent, 2);
      pen.setTransform(plain);
    }
  }

  paintAxes(scene, viewport, theme) {
    const { pen } = this, { left, top, width, height, bounds, unit, em } = viewport, frame = new Path2D();
    const digits = (low, high) => Math.min(Math.ceil(Math.log10(Math.max(Math.abs(low), Math.abs(high)) / (high - low))) + 3, 15);
    frame.rect(left, top, width, height);
    Object.assign(pen, { font: `${em}px ${theme.font}`, fillStyle: theme.muted, textAlign: "center", textBaseline: "middle" });
    for (const x of Viewport.ticks(bounds.left, bounds.right, 5 * em * unit[0])) {
      frame.addPath(new Path2D(`M${viewport.across(x)} ${top + height}v4`));
      pen.fillText(number(x, digits(bounds.left, bounds.right)), viewport.across(x), top + height + em, 4.8 * em);
    }
    pen.textAlign = "right";
    for (const y of Viewport.ticks(bounds.bottom, bounds.top, (scene.equalAspect ? 5 : 3.5) * em * unit[1])) {
      frame.addPath(new Path2D(`M${left} ${viewport.down(y)}h-4`));
      pen.fillText(number(y, digits(bounds.bottom, bounds.top)), left - 6, viewport.down(y), left - 1.2 * em - 6);
    }
    this.stroke(frame, theme.rule, 1);
    Object.assign(pen, { fillStyle: theme.ink, textAlign: "center" }).fillText(scene.features[0].slice(0, 60), left + width / 2, top + height + 2.15 * em, width);
    pen.rotate(-Math.PI / 2);
    pen.fillText(scene.features[1].slice(0, 60), -top - height / 2, 0.7 * em, height);
  }
}
