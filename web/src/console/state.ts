import { useQuery } from "@tanstack/react-query";
import { useChanges } from "../api/changes";
import { api, body } from "../api/client";
import type { Schemas } from "../api/types";

export type ConsoleState = Schemas["ConsoleState"];
export type ConsoleStep = Schemas["ConsoleStep"];
export type ConsolePlan = Schemas["ConsolePlan"];
export type PlannedStep = Schemas["PlannedStep"];

const KEY = ["console"];

export function useConsole() {
  useChanges("/console/events", KEY);
  return useQuery({ queryKey: KEY, queryFn: () => body(api.GET("/console")) });
}

export function sendStep(content: string, interrupt = false) {
  return api.POST("/message", { body: { content, type: "user", interrupt, ask: true } });
}

export function removeStep(id: number) {
  return api.DELETE("/console/steps/{id}", { params: { path: { id } } });
}
