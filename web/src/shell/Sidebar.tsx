import { BookOpen, Search } from "lucide-react";
import { backend } from "../api/backend";
import { useActivity } from "../api/queries";
import { href } from "../lib/route";
import logo from "./logo.svg";
import { PAGES } from "./pages";

const SHORTCUT = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘K" : "Ctrl K";

export function Sidebar({ section, onSearch }: { section: string; onSearch: () => void }) {
  const active = useActivity().data;
  return (
    <aside className="sidebar" aria-label="mobiletester">
      <a className="brand" href={href("/cases")}>
        <img src={logo} alt="" />
        mobiletester
      </a>
      <button type="button" className="jump" onClick={onSearch}>
        <Search />
        Jump to
        <kbd>{SHORTCUT}</kbd>
      </button>
      <nav aria-label="Pages">
        {PAGES.map(({ name, path, icon: Icon, owns }) => (
          <a key={path} href={href(path)} aria-current={owns.includes(section) ? "page" : undefined}>
            <Icon />
            {name}
            {path === "/devices" && !!active && (
              <span className="count" title="Runs that are running or queued">
                {active}
              </span>
            )}
          </a>
        ))}
      </nav>
      <footer>
        {backend.apiBaseUrl && <small title={backend.apiBaseUrl}>{backend.apiBaseUrl}</small>}
        <a href={`${backend.apiBaseUrl}/docs`} target="_blank" rel="noreferrer">
          <BookOpen />
          API reference
        </a>
      </footer>
    </aside>
  );
}
