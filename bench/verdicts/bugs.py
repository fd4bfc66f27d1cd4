"""Broken builds of the sample shop."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bench.verdicts.builds import Build, Handler, Shop, altered, replaced
from devices.virtual import ShopState
from devices.virtual.shop.catalogue import PRODUCTS
from devices.virtual.shop.state import PASSWORD, RefusedError, Sort
from devices.virtual.widgets import Dialog, Page, Space, Spinner, Style, Text


def _nothing(*_: object) -> None:
    pass


def _then(after: Callable[[Any], object]) -> Handler:
    return lambda usual, self, *arguments: (usual(*arguments), after(self))


def _rewritten(id: str, old: str, new: str, route: str = "") -> Any:
    return replaced(id, lambda _, widget: [replace(widget, text=widget.text.replace(old, new))], route)


def _decline(*_: object) -> None:
    raise RefusedError("Payment failed")


def _error_under_success(shop: Shop, page: Page) -> Page:
    if shop.errors.get("checkout") != "Payment failed":
        return page
    return Page("Confirmation", [Text("Order placed", Style.HEADING), Text("Payment failed", Style.ERROR)])


def _sorted_as_text(usual: Handler, state: ShopState) -> list[Any]:
    products: Any = usual()
    if state.sort is Sort.FEATURED:
        return list(products)
    return sorted(products, key=lambda product: str(product.price), reverse=state.sort is Sort.DEAREST)


def _blank(shop: Shop, page: Page) -> Page:
    return Page() if shop.route == "cart" and len(shop.state.cart) == 1 and shop.toasts[1:] else page


def _forget(shop: Shop) -> None:
    shop.after(0.5, lambda: shop.entries.clear() if shop.route == "checkout" else None)


def _misleads(tab: str, to: str) -> Handler:
    return lambda usual, _, route: usual(to if route == tab else route)


BUGS = [
    # Sums
    Build("total ignores the quantity", {"subtotal": lambda _, state: sum(item.price for item in state.cart)}),
    Build("total is a cent out", {"total": lambda usual, _: usual() + 1}),
    Build("total has a digit too many", {"total": lambda usual, _: usual() + 10_000}),
    Build("total is negative", edits=[_rewritten("total", "$", "-$")]),
    Build("discount is shown and not taken off", {"total": lambda _, state: state.subtotal()}),
    Build("discount is doubled", {"discount": lambda usual, _: 2 * usual()}),
    Build("item count has a stray digit", edits=[_rewritten("item_count", "2", "12")]),
    Build("result count is stale", edits=[altered("result_count", text="41 products")]),
    Build("product page has the wrong price", edits=[altered("product_price", "product", text="$19.00")]),
    Build("another amount is charged", edits=[_rewritten("order_total", "49", "94")]),
    # Controls
    Build("add button is dead", handlers={"add_to_cart": _nothing}),
    Build("add button only shows its toast", {"add": _nothing}),
    Build("add button shows no toast", handlers={"toast": _nothing}),
    Build("add button adds twice", {"add": lambda usual, _, item: (usual(item), usual(item))}),
    Build("add button is disabled", edits=[altered("add_button", enabled=False)]),
    Build("minus button is enabled at one", edits=[altered("Decrease quantity", enabled=True)]),
    Build("remove button is dead", {"remove": _nothing}),
    Build("remove takes the other line", {"remove": lambda usual, state, _: usual(next(iter(state.cart)))}),
    Build("checkout button is missing", edits=[replaced("checkout_button", lambda *_: [])]),
    Build("order button is off screen", edits=[replaced("place_order_button", lambda _, it: [Space(-4000), it])]),
    # Crashes
    Build("crash on adding", handlers={"add_to_cart": lambda _, shop: shop.crash("Null cart")}),
    Build("crash after removing", edits=[replaced("remove_button", lambda shop, it: [replace(it, on_tap=shop.crash)])]),
    Build("hang on a promo code", handlers={"apply_promo": lambda _, shop: shop.hang()}),
    Build("script error on sorting", handlers={"sort_by": lambda _, shop, __: shop.script_error("x is undefined")}),
    Build("sign-in never ends", edits=[replaced("profile_email", lambda *_: [Spinner("Loading")])]),
    Build("cart goes blank", edits=[_blank]),
    # Screens
    Build("cart tab opens the catalogue", handlers={"open_tab": _misleads("cart", "catalogue")}),
    Build("settings tab opens the profile", handlers={"open_tab": _misleads("settings", "profile")}),
    Build(
        "sign-in ends in the catalogue",
        handlers={"open": lambda usual, _, route, **keys: usual(route.replace("profile", "catalogue"), **keys)},
    ),
    Build("a row opens its neighbour", handlers={"open_product": lambda usual, _, it: usual(PRODUCTS[it.number])}),
    Build("error under a success heading", {"place_order": _decline}, edits=[_error_under_success]),
    Build(
        "error dialog over the cart",
        handlers={"open_tab": _then(lambda shop: shop.route == "cart" and shop.show(Dialog("Something went wrong")))},
    ),
    # Lists
    Build("a row is missing", {"products": lambda usual, _: [it for it in usual() if it.name != "Trekking Poles"]}),
    Build("search does not filter", handlers={"search": _nothing}, edits=[altered("search", on_change=None)]),
    Build("search finds a product twice", {"products": lambda usual, state: usual() * (2 if state.query else 1)}),
    Build("sorting does nothing", handlers={"sort_by": lambda _, shop, __: shop.dismiss()}),
    Build("prices are sorted as text", {"products": _sorted_as_text}),
    Build("second product replaces the first", {"add": lambda usual, state, item: (state.cart.clear(), usual(item))}),
    # Rules and state
    Build("any password is taken", {"sign_in": lambda usual, _, name, __: usual(name, PASSWORD)}),
    Build("profile is someone else's", edits=[altered("profile_email", text="other.test@example.com")]),
    Build("signing out keeps the user", {"sign_out": _nothing}),
    Build("any promo code is taken", {"apply_promo": lambda usual, *_: usual("SAVE10")}),
    Build("no address is needed", {"place_order": lambda usual, _, *form: usual(*form[:2], form[2] or "?", form[3])}),
    Build("a refusal empties the form", handlers={"place_order": _then(_forget)}),
    Build("cart outlives the order", {"place_order": _then(lambda state: state.add(PRODUCTS[0]))}),
    Build("setting is not saved", {"__init__": lambda usual, *_: usual({})}),
    Build("one switch sets two", {"set_setting": _then(lambda state: state.storage.update({"Location services": 1}))}),
]
