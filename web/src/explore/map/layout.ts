import type { MapEdge, MapScreen } from "../../api/types";

/** A screen's cell on the map. It is to the right of its parent, and never above it. */
export interface Cell {
  id: number;
  /** The screen whose arrow leads here. It is the only arrow to this screen that is always drawn. */
  parent: number | undefined;
  column: number;
  row: number;
}

export type Layout = ReadonlyMap<number, Cell>;

/**
 * Of the `placed` screens that lead to this one, the last one on its steps. A shorter way may work only in some state
 * of the app, as an Up button does.
 */
function parentOf({ id, path }: MapScreen, placed: readonly MapScreen[], edges: readonly MapEdge[]) {
  const steps = new Map(edges.filter(({ target }) => target === id).map(({ source, step }) => [source, step]));
  const sources = placed.filter((screen) => steps.has(screen.id));
  const parent =
    sources.findLast((source) => source.path.length > 0 && source.path.every((step, at) => step === path[at])) ??
    sources.find((source) => steps.get(source.id) === path.at(-1)) ??
    sources[0];
  return parent?.id;
}

/** The layout during the walk. Screens keep their cells, and a new one takes the first free row from its parent's. */
export function grow(earlier: Layout, screens: readonly MapScreen[], edges: readonly MapEdge[]): Layout {
  if (screens.every(({ id }) => earlier.has(id))) return earlier;
  const cells = new Map(earlier);
  for (const [place, screen] of screens.entries()) {
    if (cells.has(screen.id)) continue;
    const parent = cells.get(parentOf(screen, screens.slice(0, place), edges) ?? 0);
    const column = parent ? parent.column + 1 : 0;
    const taken = new Set([...cells.values()].filter((cell) => cell.column === column).map(({ row }) => row));
    let row = parent?.row ?? 0;
    while (taken.has(row)) row++;
    cells.set(screen.id, { id: screen.id, parent: parent?.id, column, row });
  }
  return cells;
}

/** Each screen's children, and under `undefined` the screens with no parent. */
function treeOf(screens: readonly MapScreen[], edges: readonly MapEdge[]) {
  // Only the first screen is the start. Any other that has no steps has no known way.
  const distance = ({ id, path }: MapScreen) => (id === screens[0]?.id ? 0 : path.length || Number.MAX_SAFE_INTEGER);
  const nearestFirst = screens.toSorted((a, b) => distance(a) - distance(b));
  const children = new Map<number | undefined, number[]>();
  for (const [place, screen] of nearestFirst.entries()) {
    const parent = parentOf(screen, nearestFirst.slice(0, place), edges);
    children.set(parent, [...(children.get(parent) ?? []), screen.id]);
  }
  return children;
}

/** The layout after the walk, in which no arrows cross. Screens with no children share rows, `perRow` to each. */
export function tidyLayout(screens: readonly MapScreen[], edges: readonly MapEdge[], perRow: number): Layout {
  const tree = treeOf(screens, edges);
  const cells = new Map<number, Cell>();
  const firstFreeRow: number[] = [];

  function placeRow(ids: number[], parent: number | undefined, column: number, notAbove: number): number {
    const row = Math.max(notAbove, ...ids.map((_, place) => firstFreeRow[column + place] ?? 0));
    for (const [place, id] of ids.entries()) {
      cells.set(id, { id, parent, column: column + place, row });
      firstFreeRow[column + place] = row + 1;
    }
    return row;
  }

  /** A screen goes in the row of its first child. */
  function placeBranch(id: number, parent: number | undefined, column: number, notAbove: number): number {
    const top = Math.max(notAbove, firstFreeRow[column] ?? 0);
    const children = tree.get(id) ?? [];
    const leaves = children.filter((child) => !tree.has(child));
    const width = leaves.length < perRow ? 1 : perRow;
    const rows: number[] = [];
    while (leaves.length) rows.push(placeRow(leaves.splice(0, width), id, column + 1, top));
    for (const child of children) if (tree.has(child)) rows.push(placeBranch(child, id, column + 1, top));
    return placeRow([id], parent, column, rows[0] ?? top);
  }

  for (const id of tree.get(undefined) ?? []) placeBranch(id, undefined, 0, 0);
  return cells;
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

/** The cell that a key moves to. Left goes to the parent, unless another screen is right there. */
export function neighbour(layout: Layout, from: Cell, key: string): Cell | undefined {
  const nearestFirst = [...layout.values()].sort((a, b) => Math.abs(a.row - from.row) - Math.abs(b.row - from.row));
  switch (key) {
    case "ArrowUp":
      return nearestFirst.find(({ column, row }) => column === from.column && row < from.row);
    case "ArrowDown":
      return nearestFirst.find(({ column, row }) => column === from.column && row > from.row);
    case "ArrowLeft":
      return (
        nearestFirst.find(({ column, row }) => column === from.column - 1 && row === from.row) ??
        nearestFirst.find(({ id }) => id === from.parent)
      );
    case "ArrowRight":
      return nearestFirst.find(({ column }) => column === from.column + 1);
    case "Home":
      return nearestFirst.findLast(({ column }) => column === 0);
  }
}
