import { SearchX } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { CasePage } from "../cases/CasePage";
import { CasesPage } from "../cases/CasesPage";
import { ConsolePage } from "../console/ConsolePage";
import { DevicesPage } from "../devices/DevicesPage";
import { ExplorationPage } from "../explore/ExplorationPage";
import { ExplorePage } from "../explore/ExplorePage";
import { HistoryPage } from "../history/HistoryPage";
import { SuitePage } from "../history/SuitePage";
import { useRoute } from "../lib/route";
import { useTheme } from "../lib/theme";
import { RunPage } from "../run/RunPage";
import { SettingsPage } from "../settings/SettingsPage";
import { SharedListPage } from "../shared/SharedListPage";
import { SharedPage } from "../shared/SharedPage";
import { Empty, Page } from "../ui/Page";
import { Toasts } from "../ui/Toasts";
import { CommandPalette } from "./CommandPalette";
import { ConnectionLostCard } from "./ConnectionLostCard";
import { ErrorBoundary } from "./ErrorBoundary";
import { Sidebar } from "./Sidebar";

function pageAt(section: string, id: string) {
  if (section === "" || section === "cases") return id ? <CasePage id={id} /> : <CasesPage />;
  if (section === "shared") return id ? <SharedPage id={id} /> : <SharedListPage />;
  if (section === "runs" && id) return <RunPage id={id} />;
  if (section === "suites" && id) return <SuitePage id={id} />;
  if (section === "console") return <ConsolePage />;
  if (section === "explore") return id ? <ExplorationPage id={id} /> : <ExplorePage />;
  if (section === "history") return <HistoryPage />;
  if (section === "devices") return <DevicesPage />;
  if (section === "settings") return <SettingsPage />;
  return (
    <Page title="Not found">
      <Empty icon={SearchX} title="There is no such page" />
    </Page>
  );
}

/** A new page starts at its top, with the focus, so that Tab goes on from there. */
function Main({ section, id }: { section: string; id: string }) {
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, []);
  return (
    <main ref={main} tabIndex={-1}>
      <ErrorBoundary>{pageAt(section, id)}</ErrorBoundary>
      <ConnectionLostCard />
    </main>
  );
}

export function App() {
  useTheme();
  const { path } = useRoute();
  const [, section = "", id = ""] = path.split("/");
  const [searching, setSearching] = useState(false);
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "k") return;
      event.preventDefault();
      setSearching((open) => !open);
    };
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, []);
  return (
    <div className="shell">
      <Sidebar section={section} onSearch={() => setSearching(true)} />
      <Main key={path} section={section} id={id} />
      {searching && <CommandPalette onClose={() => setSearching(false)} />}
      <Toasts />
    </div>
  );
}
