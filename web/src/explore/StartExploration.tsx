import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { cache } from "../api/cache";
import { api, body } from "../api/client";
import { useCases, useConfig, useDevices } from "../api/queries";
import { countRuns, titleOf } from "../api/types";
import { SAMPLE_APP, useApps } from "../cases/apps";
import { deviceChoices } from "../devices/choices";
import { count } from "../lib/format";
import { go, useRoute } from "../lib/route";
import { readStored, store } from "../lib/stored";
import { FormDialog } from "../ui/Dialog";
import { Checkbox, type Choice, LinesField, SelectField, TextField } from "../ui/Field";

/** What the form keeps for each app, so that a control to avoid is not forgotten the next time. */
const DEFAULTS = { minutes: "5", before: "", avoid: "", useModel: true, compare: false };

function ModelCheckbox({
  executor,
  checked,
  onChange,
}: {
  executor?: string;
  checked: boolean;
  onChange: (on: boolean) => void;
}) {
  return (
    <Checkbox
      label="Use the model"
      hint={
        executor
          ? `${executor} names screens, fills fields and says which controls are dangerous: about one call for each screen.`
          : "The executor in Settings is not ready. The walk needs no model, but nothing then warns of dangerous controls."
      }
      disabled={!executor}
      checked={checked}
      onChange={(event) => onChange(event.target.checked)}
    />
  );
}

export function StartExploration({ onClose }: { onClose: () => void }) {
  const { params } = useRoute();
  const apps = useApps();
  const devices = useDevices().data?.devices ?? [];
  const config = useConfig().data;
  const [typed, setTyped] = useState(params.get("app"));
  const [device, setDevice] = useState(params.get("device") ?? "");
  const [edits, setEdits] = useState<Partial<typeof DEFAULTS>>({});
  const edit = (change: typeof edits) => setEdits({ ...edits, ...change });

  const sample = devices.some(({ simulated }) => simulated) ? SAMPLE_APP : undefined;
  const app = typed ?? readStored<string>("lastApp") ?? sample ?? apps[0] ?? "";
  const packageName = app.trim();
  const form = { ...DEFAULTS, ...readStored<typeof DEFAULTS>(`explore:${packageName}`), ...edits };
  const cases = (useCases().data ?? []).filter((each) => each.packageName === packageName && !each.skip);
  const befores = cases.filter((each) => countRuns(each) === 1).map((each): Choice => [each.id, titleOf(each)]);
  const before = befores.some(([id]) => id === form.before) ? form.before : "";
  const executor = config?.executors.find(({ id, ready }) => ready && id === config.executorInfoId)?.id;
  const useModel = form.useModel && !!executor;
  const compare = form.compare && cases.length > 0;

  async function start(fields: FormData) {
    const seed = fields.get("seed");
    const request = {
      packageName,
      device,
      minutes: Number(form.minutes),
      seed: seed ? Number(seed) : null,
      before: before || null,
      avoid: form.avoid.split("\n").filter((line) => line.trim()),
      // With null, the exploration notes why it had no model.
      useModel: executor ? useModel : null,
      cases: compare ? cases.map(({ id }) => id) : [],
    };
    const started = await body(api.POST("/explorations", { body: request }));
    store("lastApp", packageName);
    store(`explore:${packageName}`, form);
    cache.setQueryData(["exploration", started.id], started);
    go(`/explore/${started.id}`);
  }

  return (
    <FormDialog title="Explore an app" verb="Start exploring" wide staysOpen onSubmit={start} onClose={onClose}>
      <div className="fields">
        <TextField
          label="App"
          required
          spellCheck={false}
          placeholder={SAMPLE_APP}
          suggestions={apps}
          value={app}
          // Fix the value on focus, so that a default that loads late cannot replace it during typing.
          onFocus={() => setTyped(app)}
          onChange={(event) => setTyped(event.target.value)}
        />
        <SelectField
          label="Device"
          required
          value={device}
          choices={deviceChoices(devices).with(0, ["", devices.length ? "Choose a device" : "No device is connected"])}
          onChange={setDevice}
        />
        <TextField
          label="Minutes"
          hint="The longest that it walks."
          type="number"
          required
          min={0.01}
          step="any"
          value={form.minutes}
          onChange={(event) => edit({ minutes: event.target.value })}
        />
      </div>
      <div className="fields two">
        <div className="stack">
          <SelectField
            label="Run first"
            hint="A saved case of this app, such as signing in."
            value={before}
            choices={[["", "Nothing"], ...befores]}
            onChange={(before) => edit({ before })}
          />
          <TextField
            label="Seed"
            hint="The same seed gives the same walk."
            name="seed"
            type="number"
            min={0}
            placeholder="Random"
            defaultValue={params.get("seed") ?? ""}
          />
        </div>
        <LinesField
          label="Never touch"
          hint="A control's label or id on each line."
          rows={6}
          value={form.avoid}
          onChange={(event) => edit({ avoid: event.target.value })}
        />
      </div>
      <ModelCheckbox executor={executor} checked={useModel} onChange={(useModel) => edit({ useModel })} />
      <Checkbox
        label="Compare with the saved cases"
        hint={
          cases.length
            ? `Runs this app's ${count(cases.length, "case")} afterwards, and marks the screens that no case reaches.`
            : "This app has no saved cases."
        }
        disabled={!cases.length}
        checked={compare}
        onChange={(event) => edit({ compare: event.target.checked })}
      />
      <div className="card" data-tone="error">
        <TriangleAlert />
        <div>
          <strong>It clears the app's data, and taps whatever it finds</strong>
          <p>
            That can include buttons that buy, send or delete. Use a test account, and list what it must leave alone
            under “Never touch”.
          </p>
        </div>
      </div>
    </FormDialog>
  );
}
