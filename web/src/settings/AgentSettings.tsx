import { useAction } from "../api/cache";
import { api } from "../api/client";
import { useConfig } from "../api/queries";
import type { Configuration } from "../api/types";
import { useStored } from "../lib/stored";
import { Button } from "../ui/Button";
import { Check, Problem, SelectField, TextField } from "../ui/Field";
import { Awaited } from "../ui/Page";
import { toast } from "../ui/Toasts";
import { Executors } from "./Executors";

type Mode = Configuration["mode"];

const MODES: Record<Mode, string> = {
  auto: "A recording first, then the step's own words, then the model.",
  model: "Every step goes to the model, and is recorded anew.",
  replay: "No model is ever called.",
};

function fieldsOf({ executors: _, ...options }: Configuration) {
  return {
    ...options,
    llmTemperature: String(options.llmTemperature),
    maxAgentIterations: String(options.maxAgentIterations),
  };
}

type Fields = ReturnType<typeof fieldsOf>;

function Form({ config, reload }: { config: Configuration; reload: () => Promise<unknown> }) {
  const [edits, setEdits] = useStored<Partial<Fields>>("draft:settings");
  const fields = { ...fieldsOf(config), ...edits };
  const change = (changes: Partial<Fields>) => setEdits({ ...edits, ...changes });
  const save = useAction(async () => {
    const numbers = {
      llmTemperature: Number(fields.llmTemperature),
      maxAgentIterations: Number(fields.maxAgentIterations),
    };
    await api.POST("/config", { body: { ...fields, ...numbers }, parseAs: "text" });
    await reload();
    setEdits(undefined);
    toast("Settings saved");
  }, true);
  const ignored = config.executors.find(({ id }) => id === fields.executorInfoId)?.takesTemperature === false;
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate();
      }}
    >
      <Executors
        executors={config.executors}
        chosen={fields.executorInfoId}
        onChoose={(executorInfoId) => change({ executorInfoId })}
      />
      <div className="fields">
        <SelectField
          label="Mode"
          hint={MODES[fields.mode]}
          value={fields.mode}
          choices={Object.keys(MODES).map((mode) => [mode, mode])}
          onChange={(mode) => change({ mode: mode as Mode })}
        />
        <TextField
          label="Temperature"
          hint={ignored ? "This model ignores it." : "From 0 to 2."}
          type="number"
          required
          min={0}
          max={2}
          step="any"
          value={fields.llmTemperature}
          onChange={(event) => change({ llmTemperature: event.target.value })}
        />
        <TextField
          label="Iteration cap"
          hint="Model calls that an attempt may make."
          type="number"
          required
          min={1}
          value={fields.maxAgentIterations}
          onChange={(event) => change({ maxAgentIterations: event.target.value })}
        />
      </div>
      <Check
        label="Log tokens"
        hint="Write each call's tokens and cost to the server's log."
        checked={fields.logTokensConsumption}
        onChange={(event) => change({ logTokensConsumption: event.target.checked })}
      />
      <Problem error={save.error} />
      <div className="row">
        <Button type="submit" kind="primary" disabled={!edits} busy={save.isPending}>
          Save settings
        </Button>
        {edits && (
          <Button kind="quiet" onClick={() => setEdits(undefined)}>
            Discard
          </Button>
        )}
      </div>
    </form>
  );
}

export function AgentSettings() {
  const { data, error, refetch } = useConfig();
  if (data) return <Form config={data} reload={refetch} />;
  return error ? <p className="panel nothing">{error.message}</p> : <Awaited error={null} />;
}
