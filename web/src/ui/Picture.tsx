import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { request } from "../api/client";

// What is only scrolled past is not fetched.
const LINGER = 60;

export async function fetchPicture(path: string, signal: AbortSignal): Promise<Blob> {
  return (await request(path, { signal })).blob();
}

/** It keeps showing the last picture until the next has come. */
export function Jpeg({ blob, alt }: { blob: Blob | undefined; alt: string }) {
  const [url, setUrl] = useState<string>();
  useEffect(() => blob && setUrl(URL.createObjectURL(blob)), [blob]);
  useEffect(() => () => void (url && URL.revokeObjectURL(url)), [url]);
  return url && <img src={url} alt={alt} decoding="async" draggable={false} />;
}

export function usePicture(path: string, enabled = true) {
  return useQuery({
    queryKey: ["picture", path],
    queryFn: ({ signal }) => fetchPicture(path, signal),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 60_000,
    enabled,
  }).data;
}

export function picturePath(runId: string, number: number): string {
  return `/runs/${runId}/screenshots/${number}`;
}

/** A stored screenshot, fetched once it is in view. */
export function Picture({ path, alt, className }: { path: string; alt: string; className: string }) {
  const box = useRef<HTMLSpanElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    if (seen || !box.current) return;
    let timer: number | undefined;
    const observer = new IntersectionObserver((entries) => {
      clearTimeout(timer);
      if (entries.at(-1)?.isIntersecting) timer = window.setTimeout(() => setSeen(true), LINGER);
    });
    observer.observe(box.current);
    return () => {
      clearTimeout(timer);
      observer.disconnect();
    };
  }, [seen]);
  return (
    <span ref={box} className={className}>
      <Jpeg blob={usePicture(path, seen)} alt={alt} />
    </span>
  );
}
