import type { ReactNode } from "react";
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { useAction } from "../api/cache";
import { Button } from "./Button";
import { Problem } from "./Field";

interface OverlayProps {
  label: string;
  className: string;
  onClose: () => void;
  children: ReactNode;
}

export function Overlay({ label, className, onClose, children }: OverlayProps) {
  return (
    <ModalOverlay className="overlay" isOpen isDismissable onOpenChange={onClose}>
      <Modal className={className}>
        <AriaDialog aria-label={label}>{children}</AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}

interface FormProps {
  title: string;
  /** The label of the button that submits. */
  verb: string;
  danger?: boolean;
  onSubmit: (fields: FormData) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

/** It stays open, with what was typed, when the server refuses. */
export function FormDialog({ title, verb, danger, onSubmit, onClose, children }: FormProps) {
  const submit = useAction((fields: FormData) => onSubmit(fields).then(onClose), true);
  return (
    <Overlay label={title} className="dialog" onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          submit.mutate(new FormData(event.currentTarget));
        }}
      >
        <Heading slot="title">{title}</Heading>
        {children}
        <Problem error={submit.error} />
        <div className="row end">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" kind={danger ? "danger" : "primary"} busy={submit.isPending}>
            {verb}
          </Button>
        </div>
      </form>
    </Overlay>
  );
}
