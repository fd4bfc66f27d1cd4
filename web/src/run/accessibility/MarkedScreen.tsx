import type { AccessibilityFinding } from "../../api/types";
import { Picture } from "../../ui/Picture";

interface Props {
  path: string;
  alt: string;
  findings: Pick<AccessibilityFinding, "id" | "boxes">[];
  /** The id of the finding whose boxes stand out. */
  pointed?: string;
}

/** A screenshot with the boxes of its findings, numbered in their order. */
export function MarkedScreen({ path, alt, findings, pointed }: Props) {
  return (
    <span className="marked-screen">
      <Picture className="picture" path={path} alt={alt} />
      {findings.flatMap(({ id, boxes }, place) =>
        boxes.map(({ left, top, right, bottom }, box) => (
          <span
            // biome-ignore lint/suspicious/noArrayIndexKey: a finding's boxes never change their order.
            key={`${id} ${box}`}
            className="mark"
            data-number={place + 1}
            data-faded={(pointed && pointed !== id) || undefined}
            style={{ inset: [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ") }}
          />
        )),
      )}
    </span>
  );
}
