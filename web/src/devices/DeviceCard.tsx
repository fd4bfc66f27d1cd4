import { Square } from "lucide-react";
import { useStopRun } from "../api/runs";
import { type Device, heldByConsole, heldByExploration, type RunSummary } from "../api/types";
import { platformName } from "../lib/format";
import { href } from "../lib/route";
import { Button } from "../ui/Button";
import { Phone } from "../ui/Phone";
import { DeviceScreen } from "./DeviceScreen";

export function DeviceCard({ device, run }: { device: Device; run: RunSummary | undefined }) {
  const stop = useStopRun();
  const inConsole = heldByConsole(device);
  const busy = !!device.runId || !!run;
  const about = [platformName(device.platform), device.simulated ? "simulated" : device.driver, device.worker];
  return (
    <li className="panel device">
      <Phone>
        <DeviceScreen device={device} every={3000} />
      </Phone>
      <div>
        <h3>{device.name}</h3>
        <small>{device.id}</small>
        <small>{about.filter(Boolean).join(" · ")}</small>
        <span className="badge dot" data-tone={device.state !== "ready" ? "error" : busy ? "running" : "passed"}>
          {device.state === "ready" && busy ? "busy" : device.state}
        </span>
        <div className="line holder">
          {inConsole && <a href={href("/console")}>Held by the console</a>}
          {heldByExploration(device) && <a href={href("/explore")}>Held by an exploration</a>}
          {run && (
            <>
              <a className="clip" href={href(`/runs/${run.id}`)}>
                {run.title}
              </a>
              <Button
                icon={Square}
                aria-label={`Stop ${run.title}`}
                busy={stop.isPending}
                onClick={() => stop.mutate(run.id)}
              >
                Stop
              </Button>
            </>
          )}
        </div>
      </div>
    </li>
  );
}
