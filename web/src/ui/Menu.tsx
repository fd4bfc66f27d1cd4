import { Ellipsis, type LucideIcon } from "lucide-react";
import { Menu as AriaMenu, Button, MenuItem, MenuTrigger, Popover } from "react-aria-components";

interface Props {
  label: string;
  /** With an icon, the label shows. Without one, the button is three dots. */
  icon?: LucideIcon;
  items: Record<string, () => void>;
}

export function Menu({ label, icon: Icon, items }: Props) {
  return (
    <MenuTrigger>
      <Button className={Icon ? "button" : "button icon-only"} aria-label={label}>
        {Icon ? <Icon /> : <Ellipsis />}
        {Icon && label}
      </Button>
      <Popover className="popover" placement="bottom end" offset={4}>
        <AriaMenu className="options">
          {Object.entries(items).map(([name, act]) => (
            <MenuItem key={name} className="option" onAction={act}>
              {name}
            </MenuItem>
          ))}
        </AriaMenu>
      </Popover>
    </MenuTrigger>
  );
}
