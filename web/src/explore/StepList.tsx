export function StepList({ steps, lastFails }: { steps: readonly string[]; lastFails?: boolean }) {
  return (
    <ol className="step-list">
      {steps.map((step, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a step has no identity but its position.
        <li key={place}>
          {step}
          {lastFails && place === steps.length - 1 && (
            <span className="chip" data-tone="failed">
              fails
            </span>
          )}
        </li>
      ))}
    </ol>
  );
}
