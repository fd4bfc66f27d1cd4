import type { MapEdge, MapScreen } from "../../api/types";
import { groupBy } from "../../lib/lists";

/** A screen's cell on the map. Its column is its distance from the start. */
export interface Cell {
  id: number;
  /** The screen whose arrow leads here. It is the only arrow to this screen that is always drawn. */
  parent: number | undefined;
  column: number;
  row: number;
}

export type Layout = ReadonlyMap<number, Cell>;

/**
 * The layout during the walk. Each screen takes the first free row from that of the screen on which it was found,
 * so a later screen or edge never moves it.
 */
export function growingLayout(screens: readonly MapScreen[], edges: readonly MapEdge[]): Layout {
  const cells = new Map<number, Cell>();
  const taken = new Set<string>();
  const into = groupBy(edges, ({ target }) => `${target}`);
  for (const { id } of screens) {
    const parent = into
      .get(`${id}`)
      ?.map(({ source }) => cells.get(source))
      .find(Boolean);
    const column = parent ? parent.column + 1 : 0;
    let row = parent?.row ?? 0;
    while (taken.has(`${column} ${row}`)) row++;
    taken.add(`${column} ${row}`);
    cells.set(id, { id, parent: parent?.id, column, row });
  }
  return cells;
}

/** The layout after the walk: a tree of shortest ways, in which no arrows cross. */
export function tidyLayout(screens: readonly MapScreen[], edges: readonly MapEdge[]): Layout {
  const { roots, children } = shortestWays(screens, edges);
  const cells = new Map<number, Cell>();
  const firstFreeRow: number[] = [];
  function place(id: number, parent: number | undefined, column: number, notAbove: number): number {
    const wanted = Math.max(notAbove, firstFreeRow[column] ?? 0);
    const [row = wanted] = (children.get(id) ?? []).map((child) => place(child, id, column + 1, wanted));
    firstFreeRow[column] = row + 1;
    cells.set(id, { id, parent, column, row });
    return row;
  }
  for (const id of roots) place(id, undefined, 0, 0);
  return cells;
}

/** A breadth-first search from the first screen, and then from each one that no known way reaches. */
function shortestWays(screens: readonly MapScreen[], edges: readonly MapEdge[]) {
  const from = groupBy(edges, ({ source }) => `${source}`);
  const unvisited = new Set(screens.map(({ id }) => id));
  const roots: number[] = [];
  const children = new Map<number, number[]>();
  for (const root of unvisited) {
    unvisited.delete(root);
    roots.push(root);
    const queue = [root];
    for (const id of queue) {
      const found = (from.get(`${id}`) ?? []).map(({ target }) => target).filter((each) => unvisited.delete(each));
      children.set(id, found);
      queue.push(...found);
    }
  }
  return { roots, children };
}

export function extentOf(layout: Layout) {
  const cells = [...layout.values()];
  return {
    columns: Math.max(0, ...cells.map(({ column }) => column + 1)),
    rows: Math.max(0, ...cells.map(({ row }) => row + 1)),
  };
}

/** The ids of a screen and of the screens that lead to it from the start. */
export function wayTo(layout: Layout, id: number | undefined): number[] {
  return id === undefined ? [] : [...wayTo(layout, layout.get(id)?.parent), id];
}

/** The cell that a key moves to. Left and right follow an arrow where there is one. */
export function neighbour(layout: Layout, from: Cell, key: string): Cell | undefined {
  const nearestFirst = [...layout.values()].sort((a, b) => Math.abs(a.row - from.row) - Math.abs(b.row - from.row));
  switch (key) {
    case "ArrowUp":
      return nearestFirst.find(({ column, row }) => column === from.column && row < from.row);
    case "ArrowDown":
      return nearestFirst.find(({ column, row }) => column === from.column && row > from.row);
    case "ArrowLeft":
      return nearestFirst.find(({ id }) => id === from.parent);
    case "ArrowRight":
      return (
        nearestFirst.find(({ parent }) => parent === from.id) ??
        nearestFirst.find(({ column }) => column === from.column + 1)
      );
    case "Home":
      return nearestFirst.findLast(({ column }) => column === 0);
  }
}
