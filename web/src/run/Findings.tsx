import type { Schemas } from "../api/types";

export function Findings({ findings }: { findings: Schemas["Finding"][] }) {
  return findings.map(({ expected, seen, holds }, place) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: evidence never changes its order.
    <dl key={place} className="finding" data-tone={holds ? "passed" : "failed"}>
      <div>
        <dt>Expected</dt>
        <dd>{expected}</dd>
      </div>
      <div>
        <dt>Seen</dt>
        <dd>{seen}</dd>
      </div>
    </dl>
  ));
}
