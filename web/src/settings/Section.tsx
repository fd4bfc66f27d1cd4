import type { ReactNode } from "react";

export function Section({ title, about, children }: { title: string; about: string; children: ReactNode }) {
  return (
    <section className="setting" aria-label={title}>
      <div>
        <h2>{title}</h2>
        <p className="muted">{about}</p>
      </div>
      <div className="stack">{children}</div>
    </section>
  );
}
