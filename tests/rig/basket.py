"""An app whose rows each have a Remove button, with ids that number the rows."""

from functools import partial

from devices.virtual import App
from devices.virtual.widgets import Button, Field, Page, Row, Text

BASKET = "com.example.basket"


class Basket(App):
    def __init__(self, *items):
        super().__init__(BASKET, home=Basket._home)
        self.items, self.removed = list(items or ("Tea", "Oat milk", "Bread")), []

    def _remove(self, item):
        self.items.remove(item)
        self.removed.append(item)

    def _home(self):
        rows = [
            Row([Text(item), Button("Remove", partial(self._remove, item), id=f"remove_{place}", quiet=True)])
            for place, item in enumerate(self.items)
        ]
        return Page("Basket", [*rows, Text(f"{len(self.items)} items"), Field("Password", password=True)])
