import { Blocks, Compass, History, ListChecks, MessageSquareText, Settings2, Smartphone } from "lucide-react";

export const PAGES = [
  { name: "Cases", path: "/cases", icon: ListChecks, owns: ["", "cases"] },
  { name: "Shared steps", path: "/shared", icon: Blocks, owns: ["shared"] },
  { name: "Console", path: "/console", icon: MessageSquareText, owns: ["console"] },
  { name: "Explore", path: "/explore", icon: Compass, owns: ["explore"] },
  { name: "History", path: "/history", icon: History, owns: ["history", "runs", "suites"] },
  { name: "Devices", path: "/devices", icon: Smartphone, owns: ["devices"] },
  { name: "Settings", path: "/settings", icon: Settings2, owns: ["settings"] },
];
