import type { Device } from "../api/types";
import type { Choice } from "../ui/Field";

export function deviceChoices(devices: readonly Device[]): Choice[] {
  return [
    ["", "Any device"],
    ...devices.map(({ id, state }): Choice => [id, state === "ready" ? id : `${id} (${state})`]),
  ];
}
