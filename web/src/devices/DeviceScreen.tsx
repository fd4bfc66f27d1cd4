import { useState } from "react";
import { type Device, heldByConsole } from "../api/types";
import { Button } from "../ui/Button";
import { BlankScreen, LiveScreen } from "../ui/Phone";

export function DeviceScreen({ device, every }: { device: Device; every: number }) {
  // A look at an idle Appium device opens a session, for which a device cloud charges.
  const [wanted, setWanted] = useState(device.driver !== "appium");
  if (device.state !== "ready") return <BlankScreen>{device.state}</BlankScreen>;
  if (heldByConsole(device)) return <LiveScreen path="/console/screen" every={every} />;
  if (wanted || device.runId)
    return <LiveScreen path={`/devices/${encodeURIComponent(device.id)}/screenshot`} every={every} />;
  return (
    <BlankScreen>
      <Button onClick={() => setWanted(true)}>Show</Button>
    </BlankScreen>
  );
}
