name: Guest checkout
goal: Verify a guest can place an order
packageName: com.example.myapp
tags: [cart, smoke]
steps:
  - Tap "Browse as guest"
  - Tap "Market Tote"
  - Tap "Add to cart"
  - Tap Cart
  - Tap Checkout
  - Tap "Continue as guest"
  - Type "Test Guest" into "Full name"
  - Enter email guest@example.com
  - Type "1 Example Street" into Address
  - Tap "Place order"
  - Verify "Order placed" is visible
