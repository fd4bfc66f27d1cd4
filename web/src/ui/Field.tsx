import { Search } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";

interface Labelled {
  label: string;
  hint?: ReactNode;
}

type Control = { id: string; "aria-describedby"?: string };

function Field({ label, hint, children }: Labelled & { children: (control: Control) => ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function TextField({
  label,
  hint,
  suggestions,
  ...input
}: Labelled & ComponentProps<"input"> & { suggestions?: string[] }) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <>
          <input autoComplete="off" list={suggestions && `${control.id}-list`} {...control} {...input} />
          {suggestions && (
            <datalist id={`${control.id}-list`}>
              {suggestions.map((value) => (
                <option key={value} value={value} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}

export function LinesField({ label, hint, ...area }: Labelled & ComponentProps<"textarea">) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <textarea spellCheck={false} {...control} {...area} />}
    </Field>
  );
}

export type Choice = readonly [value: string, label: string];

interface SelectProps {
  value: string;
  choices: readonly Choice[];
  onChange: (value: string) => void;
}

/** A select that shows its value even if that is not among the choices, such as a disconnected device. */
export function Select({
  value,
  choices,
  onChange,
  ...rest
}: SelectProps & Partial<Control> & { "aria-label"?: string; "data-main"?: boolean }) {
  const all = choices.some(([each]) => each === value) ? choices : [...choices, [value, value]];
  return (
    <select value={value} onChange={(event) => onChange(event.target.value)} {...rest}>
      {all.map(([each, label]) => (
        <option key={each} value={each}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function SelectField({ label, hint, ...select }: Labelled & SelectProps & { required?: boolean }) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <Select {...control} {...select} />}
    </Field>
  );
}

export function Checkbox({ label, hint, ...input }: Labelled & ComponentProps<"input">) {
  return (
    <label className="check">
      <input type="checkbox" {...input} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

export function SearchBox({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (text: string) => void;
}) {
  return (
    <div className="search">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}

export function Problem({ error }: { error: Error | null }) {
  return (
    error && (
      <p className="problem" role="alert">
        {error.message}
      </p>
    )
  );
}
