"""The cases, in the words that a tester might use. They were written before the bugs."""

from bench.verdicts.builds import Shop
from bench.verdicts.script import Line, Truth, claim, do, move, on, reach, reads, see, tap, texts, widgets
from devices.virtual.widgets import Control, Toggle


def _priced(*, descending: bool) -> Truth:
    def truth(app: Shop) -> bool:
        prices = [float(text[1:]) for text in texts(app, "product_price")]
        return len(prices) > 1 and prices == sorted(prices, reverse=descending)

    return truth


def _in_cart(*names: str) -> Truth:
    return lambda app: [product.name for product in app.state.cart] == list(names)


def _enabled(label: str, wanted: bool) -> Truth:
    return lambda app: any(
        isinstance(widget, Control) and widget.label == label and widget.enabled is wanted
        for widget in widgets(app.page())
    )


def _ticked(label: str, wanted: bool) -> Truth:
    return lambda app: any(
        isinstance(widget, Toggle) and widget.label == label and app.toggles.get(widget.id, widget.checked) is wanted
        for widget in widgets(app.page())
    )


def _total(text: str, amount: str) -> Line:
    return see(text, claim("equals", "~Total", amount), reads("total", f"Total: {amount}"))


BROWSE = do('Tap "Browse as guest"', tap("Browse as guest"))
ADD = do("Hit the add button", tap("Add to cart"))
CART = do("Tap Cart", tap("Cart"))
SUBMIT = do("Hit submit", tap("Submit"))
BACKPACK = [BROWSE, do("Choose the Canvas Backpack", tap("Canvas Backpack")), ADD]
TOTE = [do("Tap Catalogue", tap("Catalogue")), do("Pick the Market Tote", tap("Market Tote")), ADD]
GUEST_FORM = [do("Tap Checkout", tap("Checkout")), do("Choose to go on as a guest", tap("Continue as guest"))]
GUEST = [move("type", "Full name", "Test Guest"), move("type", "Email", "guest@example.com")]

CASES: dict[str, list[Line]] = {
    "Sign in": [
        reach("Open the sign-in form", [tap("Login")], claim("screen", "Login"), on("login")),
        do("Put test@example.com in as the username", move("type", "Username", "test@example.com")),
        do("Use hunter2 for the password", move("type", "Password", "hunter2")),
        SUBMIT,
        see("The profile page comes up", claim("screen", "Profile"), on("profile")),
        see(
            "The account is that of test@example.com",
            claim("shown", "test@example.com"),
            reads("profile_email", "test@example.com"),
        ),
    ],
    "Wrong password": [
        do("Tap Login", tap("Login")),
        do(
            "Fill in test@example.com and the password letmein",
            move("type", "Username", "test@example.com"),
            move("type", "Password", "letmein"),
        ),
        SUBMIT,
        see(
            "A message says that the username or password is wrong",
            claim("shown", "Wrong username or password"),
            reads("error", "Wrong username or password"),
        ),
        see("You are still on the login page", claim("screen", "Login"), on("login")),
    ],
    "Sign out": [
        reach(
            "Log in as test@example.com with the password hunter2",
            [
                tap("Login"),
                move("type", "Username", "test@example.com"),
                move("type", "Password", "hunter2"),
                tap("Submit"),
            ],
            claim("shown", "test@example.com"),
            lambda app: app.state.user == "test@example.com",
        ),
        do("Hit log out and confirm", tap("Log out"), tap("Yes, log out")),
        see("You land on the home page", claim("screen", "Home"), on("welcome")),
        BROWSE,
        do("Tap Profile", tap("Profile")),
        see(
            "The email test@example.com is no longer shown",
            claim("absent", "test@example.com"),
            lambda app: app.state.user is None,
        ),
    ],
    "Search": [
        reach(
            "Go to the catalogue as a guest", [tap("Browse as guest")], claim("screen", "Catalogue"), on("catalogue")
        ),
        do('Type "kettle" into Search', move("type", "Search", "kettle")),
        see(
            "The Steel Kettle is among the results",
            claim("shown", "Steel Kettle"),
            lambda app: "Steel Kettle" in texts(app, "product_name"),
        ),
        see(
            "Exactly one product is listed",
            claim("count", "~Steel Kettle", "1"),
            lambda app: len(texts(app, "product_name")) == 1,
        ),
        see("The count above the list says 1 product", claim("shown", "1 product"), reads("result_count", "1 product")),
    ],
    "Sort upwards": [
        BROWSE,
        do("Hit the sort icon and choose low to high", tap("Sort"), tap("Price: low to high")),
        see("The prices run from low to high", claim("ascending", r"~\$\d"), _priced(descending=False)),
    ],
    "Sort downwards": [
        BROWSE,
        do("Hit the sort icon and choose high to low", tap("Sort"), tap("Price: high to low")),
        see("The products are in descending order of price", claim("descending", r"~\$\d"), _priced(descending=True)),
    ],
    "Product page": [
        BROWSE,
        reach("Open the Market Tote", [tap("Market Tote")], claim("screen", "Product"), on("product")),
        see("The page is about the Market Tote", claim("shown", "Market Tote"), reads("product_name", "Market Tote")),
        see("It costs $18.00", claim("equals", r"~\$\d", "$18.00"), reads("product_price", "$18.00")),
        see("The add button is enabled", claim("enabled", "Add to cart"), _enabled("Add to cart", True)),
    ],
    "Far down the list": [
        BROWSE,
        do(
            "Scroll down to the Trekking Poles and tap them",
            move("scroll_to", "Trekking Poles"),
            tap("Trekking Poles"),
        ),
        see("The price is $89.00", claim("equals", r"~\$\d", "$89.00"), reads("product_price", "$89.00")),
    ],
    "Add to the cart": [
        *BACKPACK,
        see(
            'A toast says "Added to cart"',
            claim("shown", "Added to cart"),
            lambda app: app.toasts == ["Added to cart"],
        ),
        see("The page notes 1 in your cart", claim("shown", "1 in your cart"), reads("in_cart", "1 in your cart")),
        CART,
        see("The cart page opens", claim("screen", "Cart"), on("cart")),
        see("The Canvas Backpack is in it", claim("shown", "Canvas Backpack"), reads("line_name", "Canvas Backpack")),
    ],
    "Quantity": [
        *BACKPACK,
        CART,
        see(
            "The minus button is disabled", claim("disabled", "Decrease quantity"), _enabled("Decrease quantity", False)
        ),
        do("Hit the plus", tap("Increase quantity")),
        see("The cart counts 2 items", claim("shown", "2 items"), reads("item_count", "2 items")),
        _total("The total comes to $98.00", "$98.00"),
    ],
    "Two products": [
        *BACKPACK,
        *TOTE,
        CART,
        see(
            "The cart has exactly two lines",
            claim("count", "~Quantity: ", "2"),
            lambda app: len(texts(app, "line_name")) == 2,
        ),
        _total("Together they make a total of $67.00", "$67.00"),
    ],
    "Remove a line": [
        *BACKPACK,
        *TOTE,
        CART,
        do("Tap Remove next to the Market Tote", tap("Market Tote > Remove")),
        see("The Market Tote is gone", claim("absent", "Market Tote"), lambda app: "Market Tote" not in texts(app)),
        see(
            "The Canvas Backpack is still there",
            claim("shown", "Canvas Backpack"),
            lambda app: "Canvas Backpack" in texts(app),
        ),
        _total("The total is back at $49.00", "$49.00"),
    ],
    "Promo code": [
        *BACKPACK,
        CART,
        do("Put in the code SAVE10 and hit apply", move("type", "Promo code", "SAVE10"), tap("Apply")),
        see(
            "The discount is -$4.90",
            claim("equals", "~Discount", "-$4.90"),
            reads("discount", "Discount (SAVE10): -$4.90"),
        ),
        _total("The total drops to $44.10", "$44.10"),
    ],
    "Unknown promo code": [
        *BACKPACK,
        CART,
        do("Put in the code BOGUS and hit apply", move("type", "Promo code", "BOGUS"), tap("Apply")),
        see(
            "The shop says that the code is not valid",
            claim("shown", "That code is not valid"),
            reads("error", "That code is not valid"),
        ),
        _total("The total stays at $49.00", "$49.00"),
    ],
    "Guest checkout": [
        *BACKPACK,
        CART,
        do("Note the total", move("remember", "~Total", "total")),
        *GUEST_FORM,
        reach(
            "Order it for Test Guest, guest@example.com, at 1 Example Street",
            [*GUEST, move("type", "Address", "1 Example Street"), tap("Place order")],
            claim("shown", "Order placed"),
            lambda app: app.state.orders and "Order placed" in texts(app),
        ),
        see(
            "The amount paid matches the total you noted",
            claim("equals", "~Paid", "${total}"),
            lambda app: app.last_said.get("Paid") == app.last_said.get("Total"),
        ),
        see(
            "The receipt goes to guest@example.com",
            claim("shown", "guest@example.com"),
            lambda app: any(text.endswith(" guest@example.com") for text in texts(app)),
        ),
        do("Choose to continue shopping", tap("Continue shopping")),
        CART,
        see("The cart is empty", claim("shown", "Your cart is empty"), _in_cart()),
    ],
    "Checkout needs an address": [
        *BACKPACK,
        CART,
        *GUEST_FORM,
        do("Fill in only the name Test Guest and the email guest@example.com", *GUEST),
        do("Tick gift wrap", move("turn_on", "Gift wrap")),
        do('Tap "Place order"', tap("Place order")),
        see(
            "The form asks for the address", claim("shown", "Enter your address"), reads("error", "Enter your address")
        ),
        see(
            "The name field still holds Test Guest",
            claim("equals", "Full name", "Test Guest"),
            lambda app: app.entries.get("full_name") == "Test Guest",
        ),
        see("Gift wrap is still ticked", claim("on", "Gift wrap"), _ticked("Gift wrap", True)),
    ],
    "Settings last": [
        BROWSE,
        reach("Go to the settings", [tap("Settings")], claim("screen", "Settings"), on("settings")),
        do("Switch the newsletter on", move("turn_on", "Newsletter")),
        do("Restart the app", move("restart")),
        BROWSE,
        do("Tap Settings", tap("Settings")),
        see("Newsletter is still on", claim("on", "Newsletter"), _ticked("Newsletter", True)),
        see("Location services are off", claim("off", "Location services"), _ticked("Location services", False)),
    ],
    "A choice and a look": [
        BROWSE,
        Line("Pick the first product", [tap("Canvas Backpack")], afresh=True),
        see("The product page opens", claim("screen", "Product"), on("product")),
        Line(
            "The product has a picture", (), [claim("judged", "a picture of a bag", "yes")], on("product"), afresh=True
        ),
    ],
}
