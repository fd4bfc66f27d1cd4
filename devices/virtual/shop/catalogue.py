"""What the shop sells. Prices are in cents."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Product:
    number: int
    name: str
    category: str
    price: int


_RANGE = {
    "Bags": {
        "Canvas Backpack": 4900,
        "Leather Satchel": 12900,
        "Market Tote": 1800,
        "Weekend Duffel": 8500,
        "Laptop Sleeve": 3200,
        "Bike Pannier": 6400,
        "Wash Kit": 2100,
        "Camera Sling": 5600,
    },
    "Kitchen": {
        "Ceramic Mug": 1250,
        "Steel Kettle": 5400,
        "Coffee Grinder": 7200,
        "Oak Cutting Board": 3800,
        "Linen Apron": 2900,
        "Cast Iron Pan": 4500,
        "Glass Teapot": 3400,
        "Pepper Mill": 2600,
    },
    "Desk": {
        "Dotted Notebook": 950,
        "Brass Pen": 2400,
        "Reading Lamp": 6900,
        "Cork Mouse Mat": 1400,
        "Pencil Set": 450,
        "Monitor Stand": 5900,
        "Wall Calendar": 1600,
        "Cable Clips": 700,
    },
    "Clothing": {
        "Wool Beanie": 2200,
        "Rain Jacket": 13900,
        "Merino Socks": 1500,
        "Denim Shirt": 6200,
        "Knitted Scarf": 3600,
        "Running Cap": 1900,
        "Fleece Vest": 7400,
        "Suede Gloves": 4200,
    },
    "Outdoors": {
        "Water Bottle": 2000,
        "Camping Stove": 7900,
        "Head Torch": 3100,
        "Picnic Blanket": 4700,
        "Travel Hammock": 6600,
        "Pocket Compass": 1700,
        "Trekking Poles": 8900,
        "Two-Person Tent": 24900,
    },
}

_ENTRIES = [(name, category, price) for category, prices in _RANGE.items() for name, price in prices.items()]
PRODUCTS = tuple(Product(number, *entry) for number, entry in enumerate(_ENTRIES, 1))


def dollars(cents: int) -> str:
    return f"${cents / 100:,.2f}"
