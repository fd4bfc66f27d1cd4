import type { MapEdge } from "../../api/types";
import { curve, sizeOf, treeArrows, type Zoom } from "./geometry";
import { type Layout, wayTo } from "./layout";

interface Props {
  layout: Layout;
  edges: readonly MapEdge[];
  zoom: Zoom;
  selected: number | undefined;
}

/** One arrow to each screen, and all arrows from the selected one. A tab bar would otherwise cover the map in lines. */
export function Arrows({ layout, edges, zoom, selected }: Props) {
  const way = wayTo(layout, selected);
  const tree = treeArrows(layout, zoom);
  const targets = new Set(edges.filter(({ source }) => source === selected).map(({ target }) => target));
  const source = selected !== undefined && layout.get(selected);
  const others = [...layout.values()].filter(
    ({ id, parent }) => targets.has(id) && id !== selected && parent !== selected,
  );
  return (
    <svg className="map-arrows" aria-hidden="true" {...sizeOf(layout, zoom)}>
      {["arrow", "chosen-arrow"].map((id) => (
        <marker
          key={id}
          id={id}
          refX="6"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <polygon points="0 0 8 4 0 8" />
        </marker>
      ))}
      {tree.map(([id, path]) => !way.includes(id) && <path key={id} d={path} />)}
      {tree.map(([id, path]) => way.includes(id) && <path key={id} d={path} data-kind="way" />)}
      {source && others.map((target) => <path key={target.id} d={curve(source, target, zoom)} data-kind="other" />)}
    </svg>
  );
}
