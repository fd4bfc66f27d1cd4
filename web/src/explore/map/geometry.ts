import { groupBy } from "../../lib/lists";
import { type Cell, extentOf, type Layout } from "./layout";

/** The sizes at one level of zoom, in pixels. Text keeps its size at every level, so that it can always be read. */
export interface Zoom {
  width: number;
  height: number;
  /** The part of a cell, at its top centre, that arrows touch. */
  frame: readonly [width: number, height: number];
  gap: readonly [columns: number, rows: number];
  /** How many screens with no children share a row. */
  perRow: number;
}

/** In the first level, a name is beside its picture. In the others it is below. */
export const ZOOMS = [
  { width: 126, height: 36, frame: [126, 36], gap: [30, 8], perRow: 1 },
  { width: 90, height: 150, frame: [52, 116], gap: [18, 22], perRow: 3 },
  { width: 120, height: 216, frame: [82, 182], gap: [28, 24], perRow: 3 },
  { width: 170, height: 350, frame: [142, 316], gap: [44, 26], perRow: 3 },
] as const satisfies Zoom[];

type Point = [x: number, y: number];

const MARGIN = 24;
const CORNER = 6;
const ARROW_GAP = 3;
const LANES = 4;

export function cornerOf({ column, row }: Pick<Cell, "column" | "row">, { width, height, gap }: Zoom) {
  return { x: MARGIN + column * (width + gap[0]), y: MARGIN + row * (height + gap[1]) };
}

export function sizeOf(layout: Layout, zoom: Zoom) {
  const { columns, rows } = extentOf(layout);
  const { x, y } = cornerOf({ column: columns - 1, row: rows - 1 }, zoom);
  return { width: x + zoom.width + MARGIN, height: y + zoom.height + MARGIN };
}

function sidesOf(cell: Cell, zoom: Zoom) {
  const { x, y } = cornerOf(cell, zoom);
  const [width, height] = zoom.frame;
  return {
    left: x + (zoom.width - width) / 2,
    right: x + (zoom.width + width) / 2,
    top: y,
    y: y + height / 2,
    cell: x,
  };
}

/** The arrows of one screen share a vertical line. Lines of two screens that would overlap get different lanes. */
function lanesOf(layout: Layout): Map<number, number> {
  const lanes = new Map<number, number>();
  const families = groupBy([...layout.values()], ({ parent }) => `${parent}`);
  const lastRows = new Map<number, number[]>();
  for (const { id, column, row } of [...layout.values()].sort((a, b) => a.row - b.row)) {
    const last = Math.max(row, ...(families.get(`${id}`) ?? []).map((child) => child.row));
    if (last === row) continue;
    const used = lastRows.get(column) ?? [];
    const lane = [...used, -1].findIndex((end) => end < row);
    used[lane] = last;
    lastRows.set(column, used);
    lanes.set(id, lane % LANES);
  }
  return lanes;
}

/** The SVG path of each screen's arrow from its parent. It passes above the screens that share its row. */
export function treeArrows(layout: Layout, zoom: Zoom): [id: number, path: string][] {
  const lanes = lanesOf(layout);
  return [...layout.values()].flatMap((cell) => {
    const parent = cell.parent !== undefined && layout.get(cell.parent);
    if (!parent) return [];
    const [from, to] = [sidesOf(parent, zoom), sidesOf(cell, zoom)];
    const x = from.cell + zoom.width + zoom.gap[0] / 2 - 4 * (lanes.get(parent.id) ?? 0);
    const [above, centre] = [to.top - zoom.gap[1] + CORNER, (to.left + to.right) / 2];
    const isNext = cell.column === parent.column + 1;
    const rest: Point[] = isNext
      ? [
          [x, to.y],
          [to.left - ARROW_GAP, to.y],
        ]
      : [
          [x, above],
          [centre, above],
          [centre, to.top - ARROW_GAP],
        ];
    return [[cell.id, rounded([[from.right, from.y], [x, from.y], ...rest])]];
  });
}

/** A path along horizontal and vertical lines, with round corners. */
function rounded(points: Point[]): string {
  const near = ([x, y]: Point, [toX, toY]: Point) => [x + CORNER * Math.sign(toX - x), y + CORNER * Math.sign(toY - y)];
  const parts = points.map((point, at) => {
    const [before, after] = [points[at - 1], points[at + 1]];
    if (!before) return `M${point}`;
    return after ? `L${near(point, before)}Q${point} ${near(point, after)}` : `L${point}`;
  });
  return parts.join("");
}

/** The SVG path of any other edge. It leaves and arrives off centre, clear of the tree's arrows. */
export function curve(source: Cell, target: Cell, zoom: Zoom): string {
  const [from, to] = [sidesOf(source, zoom), sidesOf(target, zoom)];
  const [y1, y2] = [from.y + zoom.frame[1] / 4, to.y + zoom.frame[1] / 4];
  const reach = zoom.gap[0] + zoom.width - zoom.frame[0];
  const [x1, out] = target.column < source.column ? [from.left, -reach] : [from.right, reach];
  const [x2, back] = target.column > source.column ? [to.left - ARROW_GAP, -reach] : [to.right + ARROW_GAP, reach];
  return `M${x1} ${y1}C${x1 + out} ${y1} ${x2 + back} ${y2} ${x2} ${y2}`;
}
