import { ListChecks, Plus, Upload } from "lucide-react";
import { useState } from "react";
import { useAction } from "../api/cache";
import { useCases } from "../api/queries";
import { go } from "../lib/route";
import { Button } from "../ui/Button";
import { Empty, Page, QueryFallback } from "../ui/Page";
import { CaseList } from "./CaseList";
import { DeletedCases } from "./DeletedCases";
import { ImportCases } from "./ImportCases";
import { importSamples } from "./saving";

function Welcome() {
  const samples = useAction(importSamples);
  const actions = (
    <>
      <Button kind="primary" busy={samples.isPending} onClick={() => samples.mutate()}>
        Add the sample cases
      </Button>
      <Button onClick={() => go("/console")}>Write one in the console</Button>
      <Button onClick={() => go("/explore", { new: 1 })}>Explore an app</Button>
    </>
  );
  return (
    <Empty icon={ListChecks} title="No cases yet" actions={actions}>
      A case is a goal and a few steps in plain language. The samples need no key and no phone: they run on the
      simulated phones of <code>mobiletester serve --virtual</code>. For your own app, an exploration can write the
      first cases.
    </Empty>
  );
}

export function CasesPage() {
  const { data: cases, error } = useCases();
  const [importing, setImporting] = useState(false);
  const actions = (
    <>
      <Button icon={Upload} onClick={() => setImporting(true)}>
        Import
      </Button>
      <Button icon={Plus} kind="primary" onClick={() => go("/cases/new")}>
        New case
      </Button>
    </>
  );
  return (
    <Page title="Cases" actions={actions}>
      {!cases ? <QueryFallback error={error} /> : cases.length ? <CaseList cases={cases} /> : <Welcome />}
      <DeletedCases />
      {importing && <ImportCases onClose={() => setImporting(false)} />}
    </Page>
  );
}
