import { useCases } from "../api/queries";
import { distinct } from "../lib/lists";

/** The app on the simulated phones. */
export const SAMPLE_APP = "com.example.myapp";

/** The apps that saved cases name. */
export function useApps(): string[] {
  return distinct(useCases().data?.map(({ packageName }) => packageName) ?? []);
}
