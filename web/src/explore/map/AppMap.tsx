import { ZoomIn, ZoomOut } from "lucide-react";
import { type CSSProperties, type KeyboardEvent, type PointerEvent, useEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Exploration } from "../../api/types";
import { IconButton } from "../../ui/Button";
import { findingsOn, isUnreached, isWalking } from "../explorations";
import { Arrows } from "./Arrows";
import { cornerOf, sizeOf, ZOOMS } from "./geometry";
import { grow, type Layout, neighbour, tidyLayout } from "./layout";
import { FindingsMark, ScreenNode, UnreachedMark } from "./ScreenNode";

interface Props {
  exploration: Exploration;
  selected: number | undefined;
  onSelect: (id: number) => void;
}

const ZOOM_KEYS: Record<string, number> = { "+": 1, "=": 1, "-": -1 };

/** Pictures are as large as the number of screens allows. That number is not known during the walk. */
function firstLevel(exploration: Exploration): number {
  if (isWalking(exploration)) return 1;
  const { length } = exploration.screens;
  return length <= 5 ? 2 : length <= 40 ? 1 : 0;
}

function useLayout(exploration: Exploration, perRow: number): Layout {
  const { screens, edges } = exploration;
  const walking = isWalking(exploration);
  const [earlier, setEarlier] = useState<Layout>(new Map());
  const tidy = useMemo(() => !walking && tidyLayout(screens, edges, perRow), [walking, screens, edges, perRow]);
  if (tidy) return tidy;
  const grown = grow(earlier, screens, edges);
  if (grown !== earlier) setEarlier(grown);
  return grown;
}

/** A mouse drags the background to scroll. Touch does so by itself. */
function pan({ currentTarget: area, ...event }: PointerEvent<HTMLElement>) {
  if (area.hasPointerCapture(event.pointerId)) area.scrollBy(-event.movementX, -event.movementY);
}

function startPan({ currentTarget: area, target, pointerType, pointerId, button }: PointerEvent<HTMLElement>) {
  const isBackground = target !== area && !(target as Element).closest("button");
  if (pointerType === "mouse" && button === 0 && isBackground) area.setPointerCapture(pointerId);
}

/** Scrolls the map, and not the page, until a screen is in view. */
function reveal(area: HTMLElement, { x, y }: { x: number; y: number }, size: { width: number; height: number }) {
  const within = (scroll: number, start: number, length: number, view: number) =>
    start >= scroll && start + length <= scroll + view ? scroll : start + (length - view) / 2;
  area.scrollTo(
    within(area.scrollLeft, x, size.width, area.clientWidth),
    within(area.scrollTop, y, size.height, area.clientHeight),
  );
}

export function AppMap({ exploration, selected, onSelect }: Props) {
  const { screens, edges, findings } = exploration;
  const [chosenLevel, setLevel] = useState<number>();
  const level = chosenLevel ?? firstLevel(exploration);
  const zoom = ZOOMS[level] ?? ZOOMS[0];
  const layout = useLayout(exploration, zoom.perRow);
  const area = useRef<HTMLElement>(null);
  const current = layout.get(selected ?? screens[0]?.id ?? 0);
  const { column, row } = (selected !== undefined && current) || {};
  useEffect(() => {
    if (area.current && column !== undefined && row !== undefined)
      reveal(area.current, cornerOf({ column, row }, zoom), zoom);
  }, [column, row, zoom]);

  function zoomBy(steps: number) {
    const view = area.current;
    if (!view || !steps || !ZOOMS[level + steps]) return;
    const [x, y] = [view.scrollLeft / view.scrollWidth, view.scrollTop / view.scrollHeight];
    flushSync(() => setLevel(level + steps));
    if (selected === undefined) view.scrollTo(x * view.scrollWidth, y * view.scrollHeight);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey || !current) return;
    zoomBy(ZOOM_KEYS[event.key] ?? 0);
    const next = neighbour(layout, current, event.key);
    if (next || event.key.startsWith("Arrow")) event.preventDefault();
    if (!next) return;
    onSelect(next.id);
    area.current?.querySelector<HTMLElement>(`[data-screen="${next.id}"]`)?.focus();
  }

  const sizes = {
    ...sizeOf(layout, zoom),
    "--frame-width": `${zoom.frame[0]}px`,
    "--frame-height": `${zoom.frame[1]}px`,
  } as CSSProperties;
  return (
    <div className="panel map">
      <section
        ref={area}
        className="map-area"
        aria-label="Screens. The arrow keys move between them."
        onKeyDown={onKeyDown}
        onPointerDown={startPan}
        onPointerMove={pan}
      >
        <div className="map-sheet" data-compact={level === 0 || undefined} style={sizes}>
          <Arrows layout={layout} edges={edges} zoom={zoom} selected={selected} />
          {screens.map((screen) => {
            const { x, y } = cornerOf(layout.get(screen.id) ?? { column: 0, row: 0 }, zoom);
            return (
              <ScreenNode
                key={screen.id}
                explorationId={exploration.id}
                screen={screen}
                findings={findingsOn(exploration, screen).length}
                aria-pressed={screen.id === selected}
                tabIndex={screen.id === current?.id ? 0 : -1}
                style={{ left: x, top: y, width: zoom.width, height: zoom.height }}
                onClick={() => onSelect(screen.id)}
              />
            );
          })}
        </div>
      </section>
      <div className="map-bar">
        <small className="row">
          {findings.length > 0 && (
            <span className="line">
              <FindingsMark /> Findings
            </span>
          )}
          {screens.some(isUnreached) && (
            <span className="line">
              <UnreachedMark /> No case reaches it
            </span>
          )}
          <span className="wide-only">Select a screen to see all of its arrows.</span>
        </small>
        <IconButton icon={ZoomOut} label="Zoom out" data-repeats disabled={level === 0} onClick={() => zoomBy(-1)} />
        <IconButton
          icon={ZoomIn}
          label="Zoom in"
          data-repeats
          disabled={level === ZOOMS.length - 1}
          onClick={() => zoomBy(1)}
        />
      </div>
    </div>
  );
}
