import { Accessibility, ChevronRight, Copy } from "lucide-react";
import { useState } from "react";
import type { AccessibilityFinding, Run } from "../../api/types";
import { copy } from "../../lib/clipboard";
import { count } from "../../lib/format";
import { groupBy } from "../../lib/lists";
import { goToSection } from "../../lib/route";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { attachmentPath } from "../../ui/Picture";
import { acceptedLine, byRule, failedItsAudit, openErrors, ruleName, standingOf, tallyInWords } from "./findings";
import { ScreenFindings } from "./ScreenFindings";

const SECTION_ID = "accessibility";

export function goToFindings() {
  goToSection(SECTION_ID);
}

/** Explains a run in which no step failed. */
export function FailedAudit({ run }: { run: Run }) {
  const title = `No step failed, but the audit found ${count(openErrors(run.accessibility).length, "accessibility error")}`;
  return (
    <Card
      icon={Accessibility}
      tone="failed"
      title={title}
      actions={<Button onClick={goToFindings}>See the errors</Button>}
    >
      This run was set to fail on them. Fix each one in the app, or accept it.
    </Card>
  );
}

interface Props {
  run: Run;
  onStep: (number: number) => void;
}

function Rule({ run, findings, onStep }: Props & { findings: AccessibilityFinding[] }) {
  const [toggled, setOpen] = useState<boolean>();
  const [first] = findings;
  if (!first) return null;
  const standing = standingOf(first);
  // Red is only for what failed the run.
  const hasFailed = standing === "error" && failedItsAudit(run);
  const open = toggled ?? hasFailed;
  const screens = groupBy(findings, ({ picture, step, screen }) => `${picture} ${step} ${screen}`);
  const pathOf = (name: string | null | undefined) => {
    const picture = run.attachments.find((each) => each.kind === "accessibility" && each.name === name);
    return picture && attachmentPath(run.id, picture.number);
  };
  return (
    <li className="rule">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className="chip" data-tone={hasFailed ? "failed" : standing === "error" ? "error" : undefined}>
          {standing}
        </span>
        <span className="text">{ruleName(first.rule)}</span>
        <small>
          {count(findings.length, "finding")}
          {screens.size > 1 && ` on ${screens.size} screens`}
        </small>
        <ChevronRight className="chevron" />
      </button>
      {open &&
        [...screens].map(([key, own]) => (
          <ScreenFindings key={key} path={pathOf(own[0]?.picture)} findings={own} onStep={onStep} />
        ))}
    </li>
  );
}

/** The findings of the run's latest attempt. */
export function AccessibilityFindings({ run, onStep }: Props) {
  const findings = run.accessibility;
  const errors = openErrors(findings);
  if (!findings.length) return null;
  return (
    <section id={SECTION_ID} className="stack" aria-label="Accessibility" tabIndex={-1}>
      <div className="section-head">
        <h2>Accessibility</h2>
        <small>{tallyInWords(findings)}</small>
        {errors.length > 0 && (
          <div className="row end">
            <Button
              kind="quiet"
              icon={Copy}
              onClick={() => copy(`${errors.map(acceptedLine).join("\n")}\n`, count(errors.length, "line"))}
            >
              Copy the errors' lines
            </Button>
          </div>
        )}
      </div>
      <ul className="panel">
        {[...byRule(findings)].map(([key, own]) => (
          <Rule key={key} run={run} findings={own} onStep={onStep} />
        ))}
      </ul>
      <small>
        {run.status === "passed" && "These findings did not fail the run. "}
        To accept a finding, copy its line into your file of accepted findings.
      </small>
    </section>
  );
}
