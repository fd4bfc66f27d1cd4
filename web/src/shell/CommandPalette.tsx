import { Blocks, ListChecks, Plus, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Autocomplete, Header, Input, Menu, MenuItem, MenuSection, TextField } from "react-aria-components";
import { useCases, useRuns, useSharedSteps } from "../api/queries";
import { titleOf } from "../api/types";
import { ago } from "../lib/format";
import { mentions } from "../lib/lists";
import { go } from "../lib/route";
import { Overlay } from "../ui/Dialog";
import { StatusIcon } from "../ui/Status";
import { PAGES } from "./pages";

interface Target {
  path: string;
  name: string;
  icon: ReactNode;
  detail?: string;
}

const MAX_MATCHES = 6;

function useTargets(search: string): Record<string, Target[]> {
  const cases = useCases().data ?? [];
  const shared = useSharedSteps().data ?? [];
  const found = useRuns({ search, limit: MAX_MATCHES });
  const runs = found.data?.runs ?? [];
  return {
    Pages: [
      ...PAGES,
      { name: "New case", path: "/cases/new", icon: Plus },
      { name: "New exploration", path: "/explore?new=1", icon: Plus },
    ]
      .filter(({ name }) => mentions([name], search))
      .map(({ name, path, icon: Icon }) => ({ name, path, icon: <Icon /> })),
    Cases: cases
      .filter((each) => mentions([titleOf(each), ...each.tags], search))
      .slice(0, MAX_MATCHES)
      .map((each) => ({
        path: `/cases/${each.id}`,
        name: titleOf(each),
        icon: <ListChecks />,
        detail: each.packageName,
      })),
    "Shared steps": shared
      .filter(({ name }) => search && mentions([name], search))
      .slice(0, MAX_MATCHES)
      .map(({ id, name }) => ({ path: `/shared/${id}`, name, icon: <Blocks /> })),
    // Results of the previous search are shown while this one is pending, so filter them here.
    Runs: runs
      .filter((run) => !found.isPlaceholderData || mentions([run.title], search))
      .map((run) => ({
        path: `/runs/${run.id}`,
        name: run.title,
        icon: <StatusIcon status={run.status} />,
        detail: ago(run.createdAt),
      })),
  };
}

export function CommandPalette({ onClose }: { onClose: () => void }) {
  const [search, setSearch] = useState("");
  const groups = Object.entries(useTargets(search.trim())).filter(([, targets]) => targets.length);
  const jump = (path: string) => {
    onClose();
    go(path);
  };
  return (
    <Overlay label="Jump to" className="palette" onClose={onClose}>
      <Autocomplete inputValue={search} onInputChange={setSearch}>
        <TextField className="search" aria-label="Case, run or page" autoFocus>
          <Search />
          <Input placeholder="Jump to a case, a run or a page" />
        </TextField>
        <Menu
          className="options"
          aria-label="Matches"
          renderEmptyState={() => <p className="option muted">Nothing matches.</p>}
        >
          {groups.map(([group, targets]) => (
            <MenuSection key={group} id={group}>
              <Header>{group}</Header>
              {targets.map(({ path, name, icon, detail }) => (
                <MenuItem key={path} id={path} className="option" textValue={name} onAction={() => jump(path)}>
                  {icon}
                  <span className="clip">{name}</span>
                  <small>{detail}</small>
                </MenuItem>
              ))}
            </MenuSection>
          ))}
        </Menu>
      </Autocomplete>
    </Overlay>
  );
}
