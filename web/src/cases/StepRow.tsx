import { ArrowDown, ArrowUp, GripVertical, X } from "lucide-react";
import type { ComponentProps } from "react";
import type { Step } from "../api/types";
import { duration } from "../lib/format";
import { IconButton } from "../ui/Button";
import { GrowingText } from "../ui/GrowingText";
import { StatusIcon } from "../ui/Status";

interface Props extends ComponentProps<"li"> {
  number: number;
  last: boolean;
  result: Step | undefined;
  text: ComponentProps<typeof GrowingText>;
  grip: ComponentProps<"span">;
  onMove: (by: number) => void;
  onRemove: () => void;
}

export function StepRow({ number, last, result, text, grip, onMove, onRemove, ...item }: Props) {
  const ended = result && ["passed", "failed", "error"].includes(result.status);
  return (
    <li className="edit-step" data-tone={result?.status} {...item}>
      <span className="grip" draggable title="Drag to reorder" {...grip}>
        <GripVertical />
        <span className="number">{number}</span>
      </span>
      <div>
        <GrowingText aria-label={`Step ${number}`} {...text} />
        {ended && <p className="reason">{result.reason}</p>}
      </div>
      <span className="tools">
        <IconButton
          icon={ArrowUp}
          label={`Move step ${number} up`}
          tabIndex={-1}
          disabled={number === 1}
          onClick={() => onMove(-1)}
        />
        <IconButton
          icon={ArrowDown}
          label={`Move step ${number} down`}
          tabIndex={-1}
          disabled={last}
          onClick={() => onMove(1)}
        />
        <IconButton icon={X} label={`Remove step ${number}`} tabIndex={-1} onClick={onRemove} />
      </span>
      {result && (
        <span className="outcome">
          {ended && <small>{duration(result.evidence.timing.total)}</small>}
          <StatusIcon status={result.status} />
        </span>
      )}
    </li>
  );
}
