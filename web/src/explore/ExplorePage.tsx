import { Compass, Plus } from "lucide-react";
import { useExplorations } from "../api/queries";
import type { Schemas } from "../api/types";
import { ago, moment } from "../lib/format";
import { href, replace, setParams, useRoute } from "../lib/route";
import { Button } from "../ui/Button";
import { Empty, Page, QueryFallback } from "../ui/Page";
import { PAGE_SIZE, Pager, useOffset } from "../ui/Pager";
import { StatusIcon } from "../ui/Status";
import { StartExploration } from "./StartExploration";

function ExplorationTable({ explorations }: { explorations: Schemas["ExplorationSummary"][] }) {
  return (
    <div className="panel">
      <table>
        <thead>
          <tr>
            <th className="tight">
              <span className="unseen">Status</span>
            </th>
            <th className="main">App</th>
            <th className="wide-only">Device</th>
            <th className="wide-only numeric">Screens</th>
            <th className="numeric">Findings</th>
            <th className="wide-only numeric">Smoke cases</th>
            <th className="numeric">When</th>
          </tr>
        </thead>
        <tbody>
          {explorations.map((each) => (
            <tr key={each.id}>
              <td className="tight">
                <StatusIcon status={each.status} />
              </td>
              <td className="main">
                <div className="line">
                  <a className="row-link" href={href(`/explore/${each.id}`)}>
                    {each.packageName}
                  </a>
                </div>
              </td>
              <td className="wide-only muted">{each.device}</td>
              <td className="wide-only numeric muted">{each.screenCount}</td>
              <td className={each.findingCount ? "numeric" : "numeric muted"}>{each.findingCount}</td>
              <td className="wide-only numeric muted">{each.smokeCaseCount}</td>
              <td className="numeric muted">
                <time dateTime={each.startedAt} title={moment(each.startedAt)}>
                  {ago(each.startedAt)}
                </time>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function ExplorePage() {
  const { params } = useRoute();
  const { data, error } = useExplorations({ limit: PAGE_SIZE, offset: useOffset() });
  const open = () => setParams({ new: 1 });
  const first = (
    <Button kind="primary" onClick={open}>
      Explore an app
    </Button>
  );
  const another = (
    <Button icon={Plus} kind="primary" onClick={open}>
      New exploration
    </Button>
  );
  return (
    <Page title="Explore" actions={!!data?.total && another}>
      {!data ? (
        <QueryFallback error={error} />
      ) : data.total ? (
        <>
          <ExplorationTable explorations={data.explorations} />
          <Pager total={data.total} />
        </>
      ) : (
        <Empty icon={Compass} title="No explorations yet" actions={first}>
          An exploration taps through your app by itself. It draws a map of the screens, reports crashes and dead
          controls, and writes a smoke suite. It needs no model.
        </Empty>
      )}
      {params.has("new") && <StartExploration onClose={() => replace("/explore", { page: params.get("page") })} />}
    </Page>
  );
}
