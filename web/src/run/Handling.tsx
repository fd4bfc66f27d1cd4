import type { Step } from "../api/types";

const MEANINGS = {
  replay: "Replayed from a recording, with no model",
  literal: "The step's own words were enough, with no model",
  model: "A model translated the step",
  exact: "Code tested the step's own words",
  grounded: "A model chose what to expect, and code tested it",
  judged: "A model's opinion of a screenshot",
  healed: "The recorded element was gone, and was found another way",
};

type Handled = Pick<Step, "handledBy" | "proof"> & { healed?: boolean };

function terms({ handledBy, proof, healed }: Handled) {
  return [handledBy, proof, healed ? ("healed" as const) : null].filter((term) => term !== null);
}

/** How a step was handled and proved. What deserves a second look is amber. */
export function Handling({ step }: { step: Handled }) {
  return terms(step).map((term) => (
    <span
      key={term}
      className="chip"
      data-tone={term === "judged" || term === "healed" ? "error" : undefined}
      title={MEANINGS[term]}
    >
      {term}
    </span>
  ));
}

export function handlingInWords(step: Handled): string {
  return terms(step)
    .map((term) => `${MEANINGS[term]}.`)
    .join(" ");
}
