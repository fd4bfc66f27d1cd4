"""The two builds of the shop that the virtual phones have installed."""

from collections.abc import Callable

from devices.virtual.shop.app import SHOP_ID, ShopApp
from devices.virtual.shop.state import ShopState

BUGGY_SHOP_ID = f"{SHOP_ID}.buggy"


class WrongTotal(ShopState):
    """The seeded bug of the demo: the total charges for one of each product, whatever the quantity."""

    def total(self) -> int:
        return sum(product.price for product in self.cart) - self.discount()


def shop_apps(pace: Callable[[float], float] = float) -> list[ShopApp]:
    return [ShopApp(pace=pace), ShopApp(BUGGY_SHOP_ID, "Shop (seeded bug)", WrongTotal, pace)]
