import { cache } from "../api/cache";
import { api, body, request } from "../api/client";
import type { CaseRequest, SavedCase, Schemas } from "../api/types";

const SAMPLES = import.meta.glob<string>("../../../mobiletester/samples/*.yaml", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Its page can open at once, without waiting for the list to be fetched again. */
export function listCase(saved: SavedCase): SavedCase {
  cache.setQueryData<SavedCase[]>(["cases"], (cases = []) =>
    cases.some(({ id }) => id === saved.id)
      ? cases.map((each) => (each.id === saved.id ? saved : each))
      : [...cases, saved],
  );
  return saved;
}

export async function saveCase(testCase: CaseRequest, id?: string): Promise<SavedCase> {
  const call = id
    ? api.PUT("/cases/{id}", { params: { path: { id } }, body: testCase })
    : api.POST("/cases", { body: testCase });
  return listCase(await body(call));
}

export async function importCases(file: File, packageName = ""): Promise<Schemas["ImportedCases"]> {
  const query = new URLSearchParams({ name: file.name, packageName });
  const imported: Schemas["ImportedCases"] = await (
    await request(`/cases/import?${query}`, { method: "POST", body: file })
  ).json();
  imported.cases.forEach(listCase);
  return imported;
}

export function importSamples() {
  return importCases(new File([Object.values(SAMPLES).join("\n---\n")], "samples.yaml"));
}
