import { Download } from "lucide-react";
import { useAction } from "../api/cache";
import { download } from "../api/client";
import { Menu } from "../ui/Menu";

const EXTENSIONS = { html: "html", junit: "xml", json: "json" };

export function ReportMenu({ of, id }: { of: "run" | "suite"; id: string }) {
  const { mutate } = useAction((format: keyof typeof EXTENSIONS) =>
    download(`/${of}s/${id}?format=${format}`, `${of}-${id}.${EXTENSIONS[format]}`),
  );
  const items = {
    "HTML, with screenshots": () => mutate("html"),
    "JUnit XML": () => mutate("junit"),
    JSON: () => mutate("json"),
  };
  return <Menu label="Report" icon={Download} items={items} />;
}
