import type { ComponentProps } from "react";

/** A text area as tall as its text. The style sheet lays a hidden copy under it to give the height. */
export function GrowingText(area: ComponentProps<"textarea"> & { value: string }) {
  return (
    <div className="growing" data-text={area.value}>
      <textarea rows={1} spellCheck={false} autoCapitalize="off" {...area} />
    </div>
  );
}
