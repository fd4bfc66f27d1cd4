import { useCases } from "../api/queries";
import { distinct } from "../lib/lists";

/** The apps that saved cases name. */
export function useApps(): string[] {
  return distinct(useCases().data?.map(({ packageName }) => packageName) ?? []);
}
