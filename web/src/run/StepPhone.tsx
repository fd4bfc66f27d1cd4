import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import type { Step } from "../api/types";
import { IconButton } from "../ui/Button";
import { BlankScreen, Phone } from "../ui/Phone";
import { picturePath, StoredPicture } from "../ui/Picture";

/** A step's screenshots, starting at its last. */
export function StepPhone({ runId, step }: { runId: string; step: Step | undefined }) {
  const [chosen, choose] = useState<number>();
  const pictures = step?.screenshots ?? [];
  const picture = pictures.find(({ number }) => number === chosen) ?? pictures.at(-1);
  if (!step || !picture) {
    return (
      <Phone>
        <BlankScreen>No screenshot</BlankScreen>
      </Phone>
    );
  }
  const place = pictures.indexOf(picture);
  const [before, after] = [pictures[place - 1], pictures[place + 1]];
  const words = `Step ${step.number}: ${picture.caption}`;
  const caption = (
    <>
      {pictures.length > 1 && (
        <IconButton
          icon={ChevronLeft}
          label="Earlier screenshot"
          disabled={!before}
          onClick={() => choose(before?.number)}
        />
      )}
      <span className="clip" title={words}>
        {words}
      </span>
      {pictures.length > 1 && (
        <IconButton
          icon={ChevronRight}
          label="Later screenshot"
          disabled={!after}
          onClick={() => choose(after?.number)}
        />
      )}
    </>
  );
  return (
    <Phone caption={caption}>
      <StoredPicture path={picturePath(runId, picture.number)} alt={words} />
    </Phone>
  );
}
