import { groupBy } from "../../lib/lists";
import { type Cell, extentOf, type Layout } from "./layout";

/** The sizes at one level of zoom, in pixels. Text keeps its size at every level, so that it can always be read. */
export interface Zoom {
  width: number;
  height: number;
  /** The part of a cell, at its top centre, that arrows touch. */
  frame: readonly [width: number, height: number];
  gap: readonly [columns: number, rows: number];
}

/** In the first level, a name is beside its picture. In the others it is below. */
export const ZOOMS = [
  { width: 132, height: 36, frame: [132, 36], gap: [32, 8] },
  { width: 92, height: 152, frame: [54, 114], gap: [20, 10] },
  { width: 120, height: 220, frame: [86, 182], gap: [28, 12] },
  { width: 170, height: 354, frame: [150, 316], gap: [44, 16] },
] as const satisfies Zoom[];

const MARGIN = 20;
const CORNER = 8;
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
  return { left: x + (zoom.width - width) / 2, right: x + (zoom.width + width) / 2, y: y + height / 2, cell: x };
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

/** The SVG path of each screen's arrow from its parent. A screen is never in a row above its parent's. */
export function treeArrows(layout: Layout, zoom: Zoom): [id: number, path: string][] {
  const lanes = lanesOf(layout);
  return [...layout.values()].flatMap((cell) => {
    const parent = cell.parent !== undefined && layout.get(cell.parent);
    if (!parent) return [];
    const [from, to] = [sidesOf(parent, zoom), sidesOf(cell, zoom)];
    const x = from.cell + zoom.width + zoom.gap[0] / 2 - 4 * (lanes.get(parent.id) ?? 0);
    const down = `H${x - CORNER}q${CORNER} 0 ${CORNER} ${CORNER}V${to.y - CORNER}q0 ${CORNER} ${CORNER} ${CORNER}`;
    return [[cell.id, `M${from.right} ${from.y}${to.y > from.y ? down : ""}H${to.left - ARROW_GAP}`]];
  });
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
