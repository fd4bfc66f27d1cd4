import { type LucideIcon, RefreshCw } from "lucide-react";
import { Children, type ReactNode, useState } from "react";
import { Button } from "./Button";

interface Props {
  icon: LucideIcon;
  title: string;
  tone?: "error" | "passed" | "failed" | "running" | "stopped";
  actions?: ReactNode;
  children?: ReactNode;
}

/** Renders commands as code. The server writes its messages for a terminal, with commands in backticks. */
export function withCode(child: ReactNode): ReactNode {
  if (typeof child !== "string") return child;
  const parts = child.split(/(`[^`]+`|(?<= )--[a-z-]+)/);
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a sentence keep their order.
  return parts.map((part, place) => (place % 2 ? <code key={place}>{part.replaceAll("`", "")}</code> : part));
}

export function Card({ icon: Icon, title, tone = "error", actions, children }: Props) {
  return (
    <div className="card" data-tone={tone} role={tone === "error" ? "alert" : "status"}>
      <Icon />
      <div>
        <strong>{title}</strong>
        {children && <p>{Children.map(children, withCode)}</p>}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

/** A button that repeats a check. It shows the time of the last one, or it would seem to do nothing when that fails. */
export function CheckAgain({ check }: { check: () => Promise<unknown> }) {
  const [busy, setBusy] = useState(false);
  const [checked, setChecked] = useState<Date>();
  const start = async () => {
    setBusy(true);
    await Promise.allSettled([check()]);
    setChecked(new Date());
    setBusy(false);
  };
  return (
    <>
      {checked && <small>Checked at {checked.toLocaleTimeString()}</small>}
      <Button icon={RefreshCw} busy={busy} onClick={start}>
        Check again
      </Button>
    </>
  );
}
