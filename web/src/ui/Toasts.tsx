import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useEffect, useState } from "react";
import { IconButton } from "./Button";

interface Toast {
  text: string;
  kind: "done" | "problem";
}

const SHOWN_FOR = { done: 4000, problem: 15_000 };
let show: (toast: Toast) => void = () => {};

export function toast(text: string, kind: Toast["kind"] = "done") {
  show({ text, kind });
}

export function Toasts() {
  const [shown, setShown] = useState<Toast>();
  useEffect(() => {
    show = setShown;
    const timer = shown && setTimeout(() => setShown(undefined), SHOWN_FOR[shown.kind]);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div className="toasts" role="status" data-react-aria-top-layer>
      {shown && (
        <div className="toast" data-tone={shown.kind === "done" ? "passed" : "failed"}>
          {shown.kind === "done" ? <CircleCheck /> : <CircleAlert />}
          <span>{shown.text}</span>
          <IconButton icon={X} label="Dismiss" onClick={() => setShown(undefined)} />
        </div>
      )}
    </div>
  );
}
