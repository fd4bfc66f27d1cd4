import { useLayoutEffect } from "react";
import { useStored } from "./stored";

export type Theme = "system" | "light" | "dark";

export function useTheme() {
  const [theme = "system", setTheme] = useStored<Theme>("theme");
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return [theme, setTheme] as const;
}
